#pragma once

#include <memory>
#include <span>
#include <vector>

#include "geocluster/core/pairwise/nearest_medoids.hpp"

namespace geocluster {

/// Has an engine score candidates against a set of medoids.
class SwapScorer {
 public:
  /// For up to `k` medoids among `points`, which must outlive it.
  SwapScorer(const Points& points, std::size_t k, std::unique_ptr<PairEngine> engine);

  /// Call it whenever the medoids have changed.
  void set(const NearestMedoids& state);
  std::vector<SwapScore> score(std::span<const PointIndex> candidates);

  /// Fewer candidates than this take as long.
  std::size_t least_batch() const { return least_batch_; }
  /// More than this are no faster, and keep a cancellation waiting.
  std::size_t largest_batch() const { return largest_batch_; }

 private:
  std::unique_ptr<PairEngine> engine_;
  std::uint32_t run_length_;
  std::size_t least_batch_;
  std::size_t largest_batch_;
  std::vector<Demand> grouped_;
  SwapTable table_{};
};

}  // namespace geocluster
