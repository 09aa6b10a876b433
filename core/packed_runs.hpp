#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/samples.hpp"

namespace geocluster {

/// Ascending runs of indices, in a few bytes each. Scattered nodata makes a run of every few
/// pixels, and plain runs would then outweigh the samples.
class PackedRuns {
 public:
  PackedRuns() = default;
  explicit PackedRuns(std::span<const IndexRun> runs);

  std::size_t bytes() const { return digits_.size(); }
  std::vector<IndexRun> unpack() const;

 private:
  /// Each run's distance from the one before, then its length, in LEB128.
  std::vector<std::uint8_t> digits_;
};

}  // namespace geocluster
