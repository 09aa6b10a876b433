#pragma once

#include <vector>

#include "geocluster/core/pairwise/points.hpp"
#include "geocluster/core/progress.hpp"

namespace geocluster {

/// Points in tiles of near ones, and how near the tiles are to each other. See MessageTable.
struct TiledPoints {
  TiledPoints(const Points& original, const Progress& progress);

  static std::size_t bytes_needed(std::size_t points);

  std::vector<PointIndex> order;  ///< The original point at each position.
  std::uint32_t tiles;
  Points points;  ///< The last is repeated to fill the last tile.
  std::vector<float> panel;
  std::vector<Neighbor> neighbors;
};

}  // namespace geocluster
