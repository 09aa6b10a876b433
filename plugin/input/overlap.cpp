#include "geocluster/plugin/input/overlap.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr const char* kMosaicAdvice =
    "inputs are stacked as bands, so mosaic neighbouring scenes first, with gdalbuildvrt";

/// Their edges count, and a box that is inside out meets nothing.
bool meet(const Box& a, const Box& b) {
  return std::max(a.low.x, b.low.x) <= std::min(a.high.x, b.high.x) &&
         std::max(a.low.y, b.low.y) <= std::min(a.high.y, b.high.y);
}

Error off_the_map(const Layer& layer, const RasterLayout& layout) {
  const MapGrid& grid = layout.grid;
  const bool cut = grid.window.size.pixels() != grid.whole.size.pixels();
  std::string advice;
  if (layer.raster.grid.crs.empty() != grid.whole.crs.empty()) {
    advice =
        "; only one of them has a coordinate system, so give the other its own with gdal_translate "
        "-a_srs";
  } else if (!cut && !layer.bands.empty() && &layer != &layout.layers.front()) {
    advice = std::string("; ") + kMosaicAdvice;
  }
  return Error{fmt::format("{} does not overlap {}{}{}", layer.raster.path,
                           cut ? "the window of " : "", grid.reference, advice)};
}

}  // namespace

void place_layers(RasterLayout& layout, Notes& notes) {
  const MapGrid& grid = layout.grid;
  const Box map = Box::of(grid.size());
  std::vector<std::pair<const Layer*, Box>> placed;
  std::size_t resampled = 0;
  std::pair<double, std::string> least_cover{0.5, ""};
  for (Layer& layer : layout.layers) {
    const std::string& name = layer.raster.path;
    layer.placement = Placement(grid.whole, grid.window, layer.raster.grid, name);
    if (layer.bands.empty() && !layer.screen) continue;
    const Box& own = layer.placement.footprint();
    if (!meet(own, map)) throw off_the_map(layer, layout);
    for (const auto& [other, box] : placed) {
      if (!meet(own, box)) {
        throw Error(fmt::format("{} does not overlap {}", name, other->raster.path));
      }
    }
    placed.emplace_back(&layer, own);
    if (layer.bands.empty() || name == grid.reference) continue;
    resampled += layer.placement.is_shifted_copy() ? 0 : layer.bands.size();
    const double cover =
        (own.high.x - own.low.x + 1) * (own.high.y - own.low.y + 1) / (map.high.x * map.high.y);
    least_cover = std::min(least_cover, {cover, name});
  }
  if (resampled > 0 && !grid.resampled) {
    notes.push_back(fmt::format("{} band(s) were brought to the grid of {}, by nearest neighbour",
                                resampled, grid.reference));
  }
  if (const auto& [cover, name] = least_cover; !name.empty()) {
    notes.push_back(
        fmt::format("{} covers only about {:.0f}% of the map, and gives the rest no values; {}",
                    name, 100 * cover, kMosaicAdvice));
  }
}

}  // namespace geocluster
