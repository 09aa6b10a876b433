#include "geocluster/plugin/input/windows.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kWindowBytes = 6 * kMebibyte;

std::uint64_t window_pixels(std::size_t pixel_bytes) {
  return std::min(kWindowPixels, kWindowBytes / pixel_bytes);
}

/// Of the layers with features on the map's own pixels, the one with the tallest blocks.
const Layer* find_leader(const std::vector<Layer>& layers) {
  const Layer* leader = nullptr;
  for (const Layer& layer : layers) {
    if (layer.bands.empty() || !layer.placement.is_shifted_copy()) continue;
    if (leader == nullptr ||
        layer.raster.sources.block.height > leader->raster.sources.block.height) {
      leader = &layer;
    }
  }
  return leader;
}

/// How far `position` lies into its block.
int into_block(double position, int block) {
  return static_cast<int>(position - block * std::floor(position / block));
}

bool cuts_blocks(const Tiling& tiling, const Layer& layer) {
  const Placement& placement = layer.placement;
  if (!placement.is_parallel()) return true;
  const Size block = layer.raster.sources.block;
  const auto same_block = [](double a, double b, int length, int end) {
    return std::min(a, b) >= 0 && std::max(a, b) < end &&
           std::floor(a / length) == std::floor(b / length);
  };
  const Size size = layer.raster.grid.size;
  for (std::size_t i = 1; i < tiling.columns(); ++i) {
    const int x = tiling[i].x;
    if (same_block(placement.column_at(x - 1), placement.column_at(x), block.width, size.width)) {
      return true;
    }
  }
  for (std::size_t i = tiling.columns(); i < tiling.count(); i += tiling.columns()) {
    const int y = tiling[i].y;
    if (same_block(placement.row_at(y - 1), placement.row_at(y), block.height, size.height)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void plan_windows(RasterLayout& layout) {
  Size block{1, 1};
  Size lead;
  if (const Layer* leader = find_leader(layout.layers)) {
    block = leader->raster.sources.block;
    lead = {into_block(leader->placement.column_at(0), block.width),
            into_block(leader->placement.row_at(0), block.height)};
  }
  const std::size_t pixel_bytes = std::max(layout.sample_bytes(), layout.decoded_pixel_bytes());
  layout.tiling = Tiling::of_blocks(layout.size(), block, window_pixels(pixel_bytes), lead);

  for (Layer& layer : layout.layers) {
    // An edge through a pixel's centre could be drawn differently in another window.
    if (!layer.area && !cuts_blocks(layout.tiling, layer)) continue;
    layer.chunks = Tiling::of_blocks(
        layer.raster.grid.size, layer.raster.sources.block,
        window_pixels(std::max(layout.piece_bytes(layer), layer.decoded_pixel_bytes())));
  }
}

}  // namespace geocluster
