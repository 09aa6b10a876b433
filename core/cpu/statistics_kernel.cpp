#include "geocluster/core/cpu/statistics_kernel.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geocluster/core/cpu/statistics_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geocluster::cpu::HWY_NAMESPACE {
namespace {

// Every reduction here is exact, so `omp simd` may reorder it without changing the result.

constexpr int kChunkBits = 11;
constexpr std::size_t kChunk = std::size_t{1} << kChunkBits;

/// Adds up to kChunk terms, and leaves them zero. Adding and removing a large power of two rounds
/// each term to a grid on which they sum exactly; the remainders go round again (Rump, Ogita and
/// Oishi, "Accurate floating-point summation", 2008).
void drain(double* HWY_RESTRICT terms, std::size_t count, double largest, ExactSum& sum) {
  while (largest > 0) {
    const double anchor = std::ldexp(1.0, std::ilogb(largest) + kChunkBits + 2);
    double part = 0;
    largest = 0;
#pragma omp simd reduction(+ : part) reduction(max : largest)
    for (std::size_t i = 0; i < count; ++i) {
      const double rounded = (anchor + terms[i]) - anchor;
      terms[i] -= rounded;
      part += rounded;
      const double left = std::abs(terms[i]);
      largest = left > largest ? left : largest;
    }
    sum.add(part);
  }
}

template <std::floating_point T>
void add_chunk(const T* values, std::size_t count, BandStatistics& statistics) {
  constexpr T kInfinity = std::numeric_limits<T>::infinity();
  T min = kInfinity;
  T max = -kInfinity;
  T least = kInfinity;
#pragma omp simd reduction(min : min, least) reduction(max : max)
  for (std::size_t i = 0; i < count; ++i) {
    const T magnitude = values[i] == 0 ? kInfinity : std::abs(values[i]);
    min = values[i] < min ? values[i] : min;
    max = values[i] > max ? values[i] : max;
    least = magnitude < least ? magnitude : least;
  }
  statistics.min = std::min<double>(statistics.min, min);
  statistics.max = std::max<double>(statistics.max, max);
  statistics.least_magnitude = std::min<double>(statistics.least_magnitude, least);
  const double largest = std::max(-min, max);
  if (largest > kMaxMagnitude) return;

  std::array<double, kChunk> terms;  // NOLINT(*-member-init): filled before each use
  std::copy_n(values, count, terms.begin());
  drain(terms.data(), count, largest, statistics.sum);
  for (std::size_t i = 0; i < count; ++i) terms[i] = double{values[i]} * values[i];
  drain(terms.data(), count, largest * largest, statistics.squares);
  if constexpr (std::is_same_v<T, double>) {
    // What rounding took from each square.
    for (std::size_t i = 0; i < count; ++i) {
      terms[i] = std::fma(values[i], values[i], -(values[i] * values[i]));
    }
    drain(terms.data(), count, largest * largest * 0x1p-52, statistics.squares);
  }
}

template <std::integral T>
void add_chunk(const T* values, std::size_t count, BandStatistics& statistics) {
  T min = std::numeric_limits<T>::max();
  T max = std::numeric_limits<T>::min();
  std::int32_t sum = 0;
  // A square fills 32 bits, so its halves are summed apart to stay in narrow lanes.
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  for (std::size_t i = 0; i < count; ++i) {
    min = std::min(min, values[i]);
    max = std::max(max, values[i]);
    sum += values[i];
    const auto wide = static_cast<std::uint32_t>(std::int32_t{values[i]});
    low += (wide * wide) & 0xFFFFU;
    high += (wide * wide) >> 16U;
  }
  statistics.min = std::min<double>(statistics.min, min);
  statistics.max = std::max<double>(statistics.max, max);
  statistics.sum.add(sum);
  statistics.squares.add(high * 0x1p16 + low);
}

void add_any(const SampleView& samples, std::size_t band, BandStatistics& statistics) {
  with_type(samples.type, [&]<typename T>() {
    for (std::size_t first = 0; first < samples.count; first += kChunk) {
      add_chunk(samples.band<T>(band) + first, std::min(kChunk, samples.count - first), statistics);
    }
  });
}

}  // namespace
}  // namespace geocluster::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geocluster::cpu {

HWY_EXPORT(add_any);

void add_statistics(const SampleView& samples, std::size_t band, BandStatistics& statistics) {
  HWY_DYNAMIC_DISPATCH(add_any)(samples, band, statistics);
}

}  // namespace geocluster::cpu
#endif
