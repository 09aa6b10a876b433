// Times MAFIA from samples in host memory to labels in host memory, on planted boxes.
//
// Usage: mafia_bench cpu|cuda auto|paper SAMPLES BANDS BOX_BANDS...

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <string>
#include <vector>

#include "geocluster/core/fit.hpp"
#include "geocluster/plugin/jobs/device_choice.hpp"
#include "geocluster/plugin/jobs/report.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/tests/support/planted.hpp"

namespace {

using namespace geocluster;

constexpr int kRepeats = 7;

struct Timed {
  StageSeconds seconds;
  mafia::Outcome outcome;
};

Timed cluster(const SampleView& samples, const FitOptions& options, const FutureDevice& device,
              std::vector<Label>& labels) {
  Stopwatch stopwatch;
  StageSeconds seconds;
  const FitPlan plan = plan_fit(options, samples.count, samples.bands);
  std::vector<std::uint32_t> positions(plan.drawn_size);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    positions[i] = static_cast<std::uint32_t>(plan.sampling_random().bits(i) % samples.count);
  }
  const SampleBuffer drawn = gather(samples, positions);
  const SampleSpace space(samples.type, Statistics(samples), std::vector<double>(samples.bands, 1));
  SampleStore store(samples, device);
  seconds.read = stopwatch.lap();
  mafia::Outcome outcome =
      fit_clusters(plan, {space, store, drawn.view(), device}).mafia.value_or(mafia::Outcome());
  seconds.fit = stopwatch.lap();
  labels = store.labels(0, mafia::label_table(outcome.rules, samples.type), false).labels;
  seconds.label = stopwatch.lap();
  seconds.total = seconds.read + seconds.fit + seconds.label;
  return {seconds, std::move(outcome)};
}

void run(const std::vector<std::string>& arguments) {
  const FutureDevice device = start_device(
      arguments.at(0) == "cuda" ? DeviceChoice::kCuda : DeviceChoice::kCpu, true, std::nullopt);
  device.get();
  FitOptions options;
  options.method = Method::kMafia;
  if (arguments.at(1) == "paper") options.mafia.alpha = 1.5;
  const std::size_t count = std::stoul(arguments.at(2));

  fmt::print(
      "| Box bands | Median s | Statistics, fit, labels | Passes | Steps | Clusters | Exact | "
      "Members found |\n");
  for (const std::string& box_bands : std::span(arguments).subspan(4)) {
    const test::Planted planted({.samples = count,
                                 .bands = std::stoul(arguments.at(3)),
                                 .box_bands = std::stoul(box_bands)});
    std::vector<Label> labels;
    std::vector<Timed> runs(kRepeats);
    for (Timed& timed : runs) timed = cluster(planted.samples.view(), options, device, labels);
    std::ranges::sort(runs, {}, [](const Timed& timed) { return timed.seconds.total; });
    const auto& [seconds, outcome] = runs[kRepeats / 2];
    const auto [exact, share] = planted.recovered(outcome.rules, labels);
    fmt::print("| {} | {:.4f} | {:.4f}, {:.4f}, {:.4f} | {} | {} | {} | {} | {:.2f}% |\n",
               box_bands, seconds.total, seconds.read, seconds.fit, seconds.label, outcome.passes,
               outcome.work, outcome.rules.size(), exact, 100 * share);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
