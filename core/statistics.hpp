#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "geocluster/core/exact_sum.hpp"
#include "geocluster/core/samples.hpp"

namespace geocluster {

/// The sums are meaningless if the band holds a magnitude above kMaxMagnitude.
struct BandStatistics {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  double min = kInfinity;
  double max = -kInfinity;
  double least_magnitude = kInfinity;  ///< Of the non-zero values; floating-point samples only.
  ExactSum sum;
  ExactSum squares;

  double largest_magnitude() const;
  BandStatistics& operator+=(const BandStatistics& other);
};

/// Exact statistics of a set of samples: the same however the set was divided.
struct Statistics {
  std::uint64_t count = 0;  ///< Weighted, like the sums.
  std::vector<BandStatistics> bands;

  explicit Statistics(std::size_t band_count = 0) : bands(band_count) {}
  explicit Statistics(const SampleView& samples);

  void add(const SampleView& samples);
  Statistics& operator+=(const Statistics& other);

  double mean(std::size_t band) const;
  /// With divisor `count`.
  double deviation(std::size_t band) const;
};

}  // namespace geocluster
