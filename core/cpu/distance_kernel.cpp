#include "geocluster/core/cpu/distance_kernel.hpp"

#include <algorithm>
#include <array>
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

}  // namespace
}  // namespace geocluster::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geocluster::cpu {

HWY_EXPORT(lower_any);

double lower_distances(const SampleSpace& space, const SampleView& samples,
                       std::span<const double> center, const double* before, double* after) {
  return HWY_DYNAMIC_DISPATCH(lower_any)(space, samples, center, before, after);
}

}  // namespace geocluster::cpu
#endif
