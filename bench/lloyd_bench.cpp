// Times Lloyd and ISODATA iterations over every pixel of a raster, and prints JSON.
//
//   lloyd_bench RASTER cpu|cuda K...
//
// An iteration is a whole one, by the host's clock: the pass, the tally's return and the new means.

#include <iostream>
#include <limits>
#include <nlohmann/json.hpp>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/raster_source.hpp"
#include "geocluster/plugin/jobs/device_choice.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/jobs/survey.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kIterations = 20;
constexpr int kRuns = 3;

nlohmann::json time_iterations(const RasterSource& source, const FutureDevice& device,
                               std::size_t k) {
  FitOptions options;
  options.k = {k, k};
  const RasterLayout& layout = source.layout();
  const FitPlan plan = plan_fit(options, layout.size().pixels(), layout.bands.size());
  SampleStore store(source, device, std::numeric_limits<std::size_t>::max());
  const Survey survey = survey_raster(source, plan, store, {});
  const SampleSpace space(layout.type, survey.statistics,
                          std::vector<double>(layout.bands.size(), 1));

  // Random pixels are a poor start, so many samples move in every iteration.
  Centers start(layout.bands.size());
  for (std::size_t j = 0; j < k; ++j) start.push_back(survey.sample.view().at(j));
  Centers other = start;
  other.push_back(start[0]);

  // These rules weigh every split and merge, but allow none, so that k stays the same.
  const IsodataRules rules{.wanted = k, .split_deviation = kMaxMagnitude, .max_merges = 2};
  const StoppingRule stop{kIterations - 1, 0};
  const auto mean_ms = [&](const auto& fit) {
    store.assign(space, other);  // Warms up, and makes the store forget its labels.
    Stopwatch stopwatch;
    const std::size_t passes = fit().changes.size() + 1;
    return 1000 * stopwatch.lap() / static_cast<double>(passes);
  };
  nlohmann::json runs;
  for (int run = 0; run < kRuns; ++run) {
    runs.push_back(
        {{"mean_ms", mean_ms([&] { return lloyd(store, space, start, k, stop); })},
         {"isodata_ms", mean_ms([&] { return isodata(store, space, start, rules, stop).last; })}});
  }
  return {{"k", k}, {"start", start.values()}, {"runs", runs}};
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 3) throw UsageError("usage: lloyd_bench RASTER cpu|cuda K...");
  const bool on_gpu = parse_choice(arguments[1], {"cpu", "cuda"}) == 1;
  const FutureDevice device =
      start_device(on_gpu ? DeviceChoice::kCuda : DeviceChoice::kCpu, on_gpu, std::nullopt);
  device.wait();

  GDALAllRegister();
  Notes notes;
  const RasterLayout layout = describe_rasters({arguments[0]}, {}, notes);
  const RasterSource source(layout);
  for (const std::string& k : std::span(arguments).subspan(2)) {
    std::cout << time_iterations(source, device, parse_integer(k, 1, kMaxClusters - 1)) << '\n';
  }
}

}  // namespace
}  // namespace geocluster

int main(int argc, char** argv) {
  try {
    geocluster::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
