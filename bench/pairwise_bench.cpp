// Times k-medoids and affinity propagation on points in host memory, and prints JSON.
//
//   pairwise_bench FILE BANDS cpu|cuda swaps|kmedoids K
//   pairwise_bench FILE BANDS cpu|cuda affinity QUANTILE
//
// FILE holds float64 rows. `swaps` scores every swap of K random medoids once. The others are whole
// fits with no sampling. Times are by the host's clock, with the device started.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <nlohmann/json.hpp>

#include "geocluster/core/pairwise/exemplars.hpp"
#include "geocluster/core/pairwise/medoids.hpp"
#include "geocluster/core/pairwise/preference.hpp"
#include "geocluster/core/weights.hpp"
#include "geocluster/plugin/jobs/device_choice.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"

namespace geocluster {
namespace {

using Json = nlohmann::json;
constexpr std::size_t kAnyBytes = std::numeric_limits<std::size_t>::max();

SampleBuffer read_rows(const std::string& file, std::size_t bands) {
  std::vector<double> values(std::filesystem::file_size(file) / sizeof(double));
  std::ifstream(file, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(values.size() * sizeof(double)));
  SampleBuffer samples(SampleType::kFloat64, bands, values.size() / bands);
  for (std::size_t i = 0; i < values.size(); ++i) {
    samples.band<double>(i % bands)[i / bands] = values[i];
  }
  return samples;
}

Points points_of(const SampleView& samples, Form form) {
  return {samples, {form, std::vector<double>(samples.bands, 1)}};
}

Json time_swaps(const SampleView& samples, const FutureDevice& device, std::size_t k) {
  const Points points = points_of(samples, Form::kLength);
  const std::vector<PointIndex> order = shuffled(points.size(), Random(0));
  const NearestMedoids state(points,
                             {order.begin(), order.begin() + static_cast<std::ptrdiff_t>(k)});
  SwapScorer scorer(points, k, device.get()->begin_pairs(kAnyBytes));
  std::vector<double> seconds(11);
  for (double& time : seconds) {
    Stopwatch stopwatch;
    scorer.set(state);
    scorer.score(order);
    time = stopwatch.lap();
  }
  std::ranges::sort(seconds);
  return {{"distinct", points.size()}, {"ms", 1000 * seconds[seconds.size() / 2]}};
}

Json time_medoids(const SampleView& samples, const FutureDevice& device, std::size_t k) {
  Stopwatch stopwatch;
  const Points points = points_of(samples, Form::kLength);
  const Medoids medoids = fit_medoids(points, {.k = k}, device).medoids;
  const double seconds = stopwatch.lap();
  return {{"distinct", points.size()},
          {"seconds", seconds},
          {"loss", medoids.loss * points.unit()},
          {"swaps", medoids.swaps},
          {"converged", medoids.converged}};
}

Json time_affinity(const SampleView& samples, const FutureDevice& device, double quantile) {
  Stopwatch stopwatch;
  const Points points = points_of(samples, Form::kSquaredLength);
  const std::vector preferences(points.size(), similarity_quantile(points, quantile, Random(0)));
  const Affinity affinity(points, {}, device, kAnyBytes);
  const double preparing = stopwatch.lap();
  // A small run loads the kernels.
  const Points few = points.select(shuffled(64, Random(0)));
  Affinity(few, {}, device, kAnyBytes).run(std::vector(few.size(), preferences[0] / 100));
  stopwatch.lap();
  const Exemplars exemplars = affinity.run(preferences);
  const double running = stopwatch.lap();
  return {
      {"distinct", points.size()},
      {"seconds", preparing + running},
      {"iterations", exemplars.changes.size()},
      {"iteration_ms", 1000 * running / static_cast<double>(exemplars.changes.size())},
      {"converged", exemplars.converged},
      {"clusters", exemplars.points.size()},
      {"net_similarity", net_similarity(points, preferences, exemplars.points) * points.unit()}};
}

Json run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 5) {
    throw UsageError("usage: pairwise_bench FILE BANDS cpu|cuda swaps|kmedoids|affinity NUMBER");
  }
  const bool on_gpu = parse_choice(arguments[2], {"cpu", "cuda"}) == 1;
  const FutureDevice device =
      start_device(on_gpu ? DeviceChoice::kCuda : DeviceChoice::kCpu, on_gpu, std::nullopt);
  const SampleBuffer samples = read_rows(arguments[0], parse_integer(arguments[1], 1, kMaxBands));
  device.wait();

  const std::size_t work = parse_choice(arguments[3], {"swaps", "kmedoids", "affinity"});
  if (work == 2) return time_affinity(samples.view(), device, parse_reals(arguments[4]).front());
  const std::size_t k = parse_integer(arguments[4], 1, kMaxClusters);
  return (work == 0 ? time_swaps : time_medoids)(samples.view(), device, k);
}

}  // namespace
}  // namespace geocluster

int main(int argc, char** argv) {
  try {
    std::cout << geocluster::run({argv + 1, argv + argc}) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
