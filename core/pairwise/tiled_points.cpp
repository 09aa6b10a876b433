#include "geocluster/core/pairwise/tiled_points.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/pair_kernel.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

/// Halves `part` again and again between two far points, which needs no coordinates.
void sort_into_tiles(const Points& points, std::span<PointIndex> part) {
  if (part.size() <= kTilePoints) return;
  const auto farthest_from = [&](PointIndex from) {
    return std::ranges::max(part, {}, [&](PointIndex to) { return points.between(from, to); });
  };
  const PointIndex one = farthest_from(part.front());
  const PointIndex other = farthest_from(one);
  std::vector<std::pair<float, PointIndex>> sides(part.size());
  std::ranges::transform(part, sides.begin(), [&](PointIndex point) {
    return std::pair(points.between(one, point) - points.between(other, point), point);
  });
  std::ranges::sort(sides);
  std::ranges::transform(sides, part.begin(), [](const auto& side) { return side.second; });
  const std::size_t half = round_up(part.size() / 2, kTilePoints);
  parallel_each(2, [&](std::size_t side) {
    sort_into_tiles(points, side == 0 ? part.first(half) : part.subspan(half));
  });
}

std::vector<PointIndex> tile_order(const Points& points) {
  std::vector<PointIndex> order = points.indices();
  sort_into_tiles(points, order);
  return order;
}

std::vector<PointIndex> padded(std::vector<PointIndex> order) {
  order.resize(round_up(order.size(), kTilePoints), order.back());
  return order;
}

}  // namespace

TiledPoints::TiledPoints(const Points& original, const Progress& progress)
    : order(tile_order(original)),
      tiles(divide_up(original.size(), kTilePoints)),
      points(original.select(padded(order))),
      neighbors(std::size_t{tiles} * tiles) {
  const std::vector<PointIndex> all = points.indices();
  panel = points.panel_of(all);
  parallel_each(tiles, [&](std::size_t tile) {
    progress.poll();
    std::vector<float> least(all.size());
    cpu::measure(points.table(), std::span(all).subspan(tile * kTilePoints, kTilePoints),
                 Heading::kToLanes, panel.data(), least);
    const std::span own = std::span(neighbors).subspan(tile * tiles, tiles);
    for (std::uint32_t t = 0; t < tiles; ++t) {
      own[t] = {
          std::ranges::min(std::span(least).subspan(std::size_t{t} * kTilePoints, kTilePoints)), t};
    }
    std::ranges::sort(own, {}, [tile](const Neighbor& neighbor) {
      return std::tuple(neighbor.least, neighbor.tile != tile, neighbor.tile);
    });
  });
}

std::size_t TiledPoints::bytes_needed(std::size_t points) {
  const std::size_t tiles = divide_up(points, kTilePoints);
  return tiles * tiles * sizeof(Neighbor);
}

}  // namespace geocluster
