// Times a whole ISODATA of 1,000,000 x 10 samples with k = 50, beside the plain serial one that the
// tests check it against, and prints JSON.
//
//   isodata_bench cpu|cuda
//
// The time runs from samples in host memory to labels in host memory, with the device started.

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "geocluster/core/error.hpp"
#include "geocluster/core/isodata.hpp"
#include "geocluster/plugin/jobs/device_choice.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/tests/support/fitting.hpp"

namespace geocluster::test {
namespace {

constexpr std::size_t kClusters = 50;
constexpr std::size_t kIterations = 20;
constexpr std::size_t kRuns = 5;

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 1) throw UsageError("usage: isodata_bench cpu|cuda");
  const bool on_gpu = parse_choice(arguments[0], {"cpu", "cuda"}) == 1;
  const FutureDevice device =
      start_device(on_gpu ? DeviceChoice::kCuda : DeviceChoice::kCpu, on_gpu, std::nullopt);
  device.wait();

  // The clouds overlap and the start is random, so there is work to do in every iteration.
  const Table samples = blobs(random_integers(kClusters - 3, 10, 2000, 4000, 1), 1'000'000, 350, 2);
  const Table start = random_integers(kClusters, 10, 2000, 4000, 3);
  const ClassicRules rules{kClusters, 1000, 450, 800, 4};
  const SampleBuffer buffer = to_samples(SampleType::kUInt16, samples);

  std::vector<double> seconds;
  std::vector<Label> labels;
  IsodataResult result;
  for (std::size_t i = 0; i < kRuns; ++i) {
    Stopwatch stopwatch;
    const SampleSpace space = space_of(buffer.view());
    SampleStore store(buffer.view(), device);
    result = isodata(store, space, to_centers(start), to_rules(rules), {kIterations, 0});
    store.begin_pass(space, result.last.centers);
    labels = store.labels(0).labels;
    seconds.push_back(stopwatch.lap());
  }
  std::ranges::sort(seconds);

  Stopwatch stopwatch;
  const ClassicResult serial = reference_isodata(samples, start, rules, result.last.changes.size());
  const double serial_seconds = stopwatch.lap();
  std::cout << nlohmann::ordered_json{{"iterations", result.last.changes.size()},
                                      {"events", result.events.size()},
                                      {"clusters", result.last.centers.size()},
                                      {"same_labels", labels == serial.labels},
                                      {"seconds", seconds[kRuns / 2]},
                                      {"serial_seconds", serial_seconds},
                                      {"ratio", serial_seconds / seconds[kRuns / 2]}}
            << '\n';
}

}  // namespace
}  // namespace geocluster::test

int main(int argc, char** argv) {
  try {
    geocluster::test::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
