#include "geocluster/core/cpu/distance_kernel.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "geocluster/core/center_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geocluster/core/cpu/distance_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geocluster::cpu::HWY_NAMESPACE {
namespace {

// Plain loops over a fixed batch, which the compiler vectorizes for each target.
template <typename T>
double lower_typed(const SampleSpace& space, const SampleView& samples,
                   std::span<const double> center, const double* before, double* after) {
  std::array<double, kSamplePadding> sums{};
  for (std::size_t first = 0; first < samples.count; first += kSamplePadding) {
    std::array<double, kSamplePadding> distances{};
    for (std::size_t b = 0; b < samples.bands; ++b) {
      const T* values = samples.band<T>(b) + first;
      const double coordinate = center[b];
      const double weight = space.bands()[b].weight;
#pragma omp simd
      for (std::size_t i = 0; i < kSamplePadding; ++i) {
        distances[i] += distance_term(values[i], coordinate, weight);
      }
    }
    const std::size_t count = std::min(kSamplePadding, samples.count - first);
    for (std::size_t i = 0; i < count; ++i) {
      const double least = std::min(before[first + i], distances[i]);
      after[first + i] = least;
      sums[i] += least;
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double lower_any(const SampleSpace& space, const SampleView& samples,
                 std::span<const double> center, const double* before, double* after) {
  return with_type(samples.type, [&]<typename T>() {
    return lower_typed<T>(space, samples, center, before, after);
  });
}

constexpr std::size_t kBatch = 32;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
using Batch = std::array<double, kBatch>;

HWY_INLINE Batch absolute_sums(std::span<const Batch> values, std::span<const double> center,
                               std::span<const double> factors,
                               const std::vector<bool>& categorical) {
  Batch sums{};
  for (std::size_t b = 0; b < values.size(); ++b) {
    const double factor = factors[b];
    const double cap = !categorical.empty() && categorical[b] ? 1 : kInfinity;
    const double coordinate = center[b];
#pragma omp simd
    for (std::size_t i = 0; i < kBatch; ++i) {
      sums[i] += factor * lesser(std::abs(values[b][i] - coordinate), cap);
    }
  }
  return sums;
}

void nearest_absolute(const SampleView& samples, const Centers& centers,
                      std::span<const double> weights, const std::vector<bool>& categorical,
                      std::span<Label> labels, std::span<double> squares) {
  std::vector<double> factors(weights.size());
  std::ranges::transform(weights, factors.begin(), [](double weight) { return std::sqrt(weight); });
  std::vector<Batch> values(samples.bands);
  for (std::size_t first = 0; first < samples.count; first += kBatch) {
    with_type(samples.type, [&]<typename T>() HWY_ATTR {
      for (std::size_t b = 0; b < samples.bands; ++b) {
        std::copy_n(samples.band<T>(b) + first, kBatch, values[b].begin());
      }
    });
    Batch least{};
    least.fill(kInfinity);
    Batch nearest{};
    for (std::size_t j = 0; j < centers.size(); ++j) {
      const Batch sums = absolute_sums(values, centers[j], factors, categorical);
#pragma omp simd
      for (std::size_t i = 0; i < kBatch; ++i) {
        nearest[i] = sums[i] < least[i] ? static_cast<double>(j) : nearest[i];
        least[i] = lesser(sums[i], least[i]);
      }
    }
    for (std::size_t i = 0; i < std::min(kBatch, samples.count - first); ++i) {
      labels[first + i] = static_cast<Label>(nearest[i]);
      squares[first + i] = least[i] * least[i];
    }
  }
}

}  // namespace
}  // namespace geocluster::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geocluster::cpu {

HWY_EXPORT(lower_any);
HWY_EXPORT(nearest_absolute);

double lower_distances(const SampleSpace& space, const SampleView& samples,
                       std::span<const double> center, const double* before, double* after) {
  return HWY_DYNAMIC_DISPATCH(lower_any)(space, samples, center, before, after);
}

void find_nearest_absolute(const SampleView& samples, const Centers& centers,
                           std::span<const double> weights, const std::vector<bool>& categorical,
                           std::span<Label> labels, std::span<double> squares) {
  HWY_DYNAMIC_DISPATCH(nearest_absolute)(samples, centers, weights, categorical, labels, squares);
}

}  // namespace geocluster::cpu
#endif
