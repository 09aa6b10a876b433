#pragma once

#include <memory>
#include <span>
#include <vector>

#include "geocluster/core/pairwise/tiled_points.hpp"

namespace geocluster {

/// The messages of affinity propagation, in an engine's memory. They take more as they spread.
class Messages {
 public:
  /// `tiled` must outlive it, and hold two points or more. `preferences` are of the original
  /// points, as similarities: minus weight x dissimilarity. Throws OutOfRoom, as does iterate().
  Messages(const TiledPoints& tiled, std::span<const float> preferences, float damping,
           std::unique_ptr<PairEngine> engine);

  /// What an engine needs from the start.
  static std::size_t least_bytes(std::size_t points);
  /// What it may come to need, for any points or for these.
  static std::size_t most_bytes(std::size_t points);
  static std::size_t most_bytes(const TiledPoints& tiled, std::span<const float> preferences);

  /// Returns the original points that are then exemplars, in rising order.
  std::vector<PointIndex> iterate(float reinforcement = 0);
  /// Each original point's A(k, k) + R(k, k).
  std::vector<float> evidence() const;

 private:
  void make_room();

  const TiledPoints& tiled_;
  std::unique_ptr<PairEngine> engine_;
  MessageTable table_{};
  std::vector<RowOutcome> outcomes_;
  std::vector<std::uint32_t> stored_tiles_;
  std::size_t bonus_room_ = 0;  ///< In each row.
};

}  // namespace geocluster
