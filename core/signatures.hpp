#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "geocluster/core/features.hpp"
#include "geocluster/core/sample_store.hpp"

namespace geocluster {

/// The members of one cluster, in input units.
struct Signature {
  std::uint64_t count = 0;
  std::vector<double> mean;
  Matrix covariance;  ///< With divisor count - 1. Empty unless it was asked for.
};

/// The most covariance entries of all clusters together, and the most bands that may have any.
inline constexpr std::size_t kMaxCovarianceValues = std::size_t{1} << 24;
inline constexpr std::size_t kMaxCovarianceBands = 1024;

/// Stored values and their labels, block by block, as often as asked and from any thread.
struct LabeledSource {
  SampleType type;
  std::vector<BandUnits> units;
  std::size_t clusters;
  std::size_t blocks;
  std::function<LabeledBlock(std::size_t)> read;
};

/// The result does not depend on the blocks. Sums of integer samples are exact; floating-point ones
/// are first rounded to 22 bits of their cluster's range.
std::vector<Signature> measure_signatures(const LabeledSource& source, bool with_covariances,
                                          const Progress& progress = {});

/// Of all of `samples` together, with the covariance.
Signature measure_signature(const SampleView& samples, const std::vector<BandUnits>& units);

}  // namespace geocluster
