#include "geocluster/core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/statistics_kernel.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kTaskSamples = std::size_t{1} << 19;

}  // namespace

double BandStatistics::largest_magnitude() const { return std::max(-min, max); }

BandStatistics& BandStatistics::operator+=(const BandStatistics& other) {
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  least_magnitude = std::min(least_magnitude, other.least_magnitude);
  sum += other.sum;
  squares += other.squares;
  return *this;
}

Statistics::Statistics(const SampleView& samples) : bands(samples.bands) { add(samples); }

void Statistics::add(const SampleView& samples) {
  if (samples.count == 0) return;
  count += samples.count;
  const std::size_t parts = divide_up(samples.count, kTaskSamples);
  std::mutex mutex;
  parallel_each(parts * bands.size(), [&](std::size_t task) {
    BandStatistics own;
    cpu::add_statistics(samples.slice(task % parts * kTaskSamples, kTaskSamples), task / parts,
                        own);
    const std::scoped_lock lock(mutex);
    bands[task / parts] += own;
  });
  if (samples.weights == nullptr) return;

  // Each has counted once so far.
  for (std::size_t i = 0; i < samples.count; ++i) count += std::uint64_t{samples.weights[i]} - 1;
  parallel_each(bands.size(), [&](std::size_t b) {
    const std::vector<double> values = samples.values_of(b);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double more = samples.weights[i] - 1.0;
      const double square = values[i] * values[i];
      bands[b].sum.add_product(values[i], more);
      bands[b].squares.add_product(square, more);
      bands[b].squares.add_product(std::fma(values[i], values[i], -square), more);
    }
  });
}

Statistics& Statistics::operator+=(const Statistics& other) {
  count += other.count;
  for (std::size_t b = 0; b < bands.size(); ++b) bands[b] += other.bands[b];
  return *this;
}

double Statistics::mean(std::size_t band) const {
  const BandStatistics& values = bands[band];
  return std::clamp(values.sum.value() / static_cast<double>(count), values.min, values.max);
}

double Statistics::deviation(std::size_t band) const {
  const double center = mean(band);
  const auto n = static_cast<double>(count);
  // sum((x - c)^2) = sum(x^2) + c (n c - 2 sum(x))
  ExactSum linear;
  linear.add_product(n, center);
  linear.add_product(bands[band].sum, -2);
  ExactSum spread = bands[band].squares;
  spread.add_product(linear, center);
  return std::sqrt(std::max(0.0, spread.value()) / n);
}

}  // namespace geocluster
