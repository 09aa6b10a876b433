#include "geocluster/core/seeding.hpp"

#include <limits>
#include <numeric>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/distance_kernel.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

// Floating-point sums are taken over fixed chunks, so threads cannot change their order.
constexpr std::size_t kChunk = 8192;

/// The position at which the running sum of `weights` passes `target`, which is left holding the
/// remainder. Never a position of zero weight, whatever the rounding.
std::size_t locate(std::span<const double> weights, double& target) {
  std::size_t found = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    found = i;
    if (target < weights[i]) break;
    target -= weights[i];
  }
  return found;
}

/// Each sample's distance to the nearest centre so far.
class Distances {
 public:
  explicit Distances(std::size_t count)
      : values_(count, std::numeric_limits<double>::infinity()),
        chunk_sums_(divide_up(count, kChunk)) {}

  double total() const { return std::accumulate(chunk_sums_.begin(), chunk_sums_.end(), 0.0); }

  /// Becomes `before` with one more centre.
  void set(const Distances& before, const SampleSpace& space, const SampleView& samples,
           std::span<const double> center) {
    parallel_each(chunk_sums_.size(), [&](std::size_t chunk) {
      const std::size_t first = chunk * kChunk;
      chunk_sums_[chunk] = cpu::lower_distances(space, samples.slice(first, kChunk), center,
                                                &before.values_[first], &values_[first]);
    });
  }

  std::size_t draw(double unit) const {
    double target = unit * total();
    const std::size_t first = locate(chunk_sums_, target) * kChunk;
    const std::size_t count = std::min(kChunk, values_.size() - first);
    return first + locate(std::span(values_).subspan(first, count), target);
  }

 private:
  std::vector<double> values_;
  std::vector<double> chunk_sums_;
};

}  // namespace

Centers seed_centers(const SampleSpace& space, const SampleView& samples, std::size_t k,
                     std::size_t trials, Random random, const Progress& progress) {
  Distances current(samples.count);
  Distances best(samples.count);
  Distances trial(samples.count);

  Centers centers(samples.bands);
  centers.push_back(samples.at(random.bits(0) % samples.count));
  current.set(trial, space, samples, centers[0]);

  while (centers.size() < k && current.total() > 0) {
    progress.report(static_cast<double>(centers.size()) / static_cast<double>(k));
    const Random draws = random.fork(centers.size());
    std::vector<double> chosen;
    for (std::size_t t = 0; t < trials; ++t) {
      std::vector<double> candidate = samples.at(current.draw(draws.unit(t)));
      trial.set(current, space, samples, candidate);
      if (t == 0 || trial.total() < best.total()) {
        std::swap(best, trial);
        chosen = std::move(candidate);
      }
    }
    centers.push_back(chosen);
    std::swap(current, best);
  }
  return centers;
}

}  // namespace geocluster
