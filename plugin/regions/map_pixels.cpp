#include "geocluster/plugin/regions/map_pixels.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "geocluster/plugin/output/tiled_raster.hpp"
#include "geocluster/plugin/regions/strips.hpp"

namespace geocluster {
namespace {

std::size_t thread_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

}  // namespace

MemoryNeed strip_cache_need(const RasterLayout& layout) {
  const std::uint64_t strip = std::min(StripLimits().pixels, layout.size().pixels());
  return {CachedImage::bytes_for_rows(layout, 1), strip * CachedImage::bytes_of(layout, {1, 1})};
}

MapPixels::MapPixels(const RasterLayout& layout)
    : source_(layout, shared_piece_bytes(layout, thread_count())),
      image_(source_, layout, strip_cache_need(layout).with(thread_count())) {}

MemoryNeed MapPixels::need(const RasterLayout& layout) {
  return strip_cache_need(layout) +
         MemoryNeed{shared_piece_bytes(layout, 1), reading_memory(layout).bytes};
}

MemoryNeed MapPixels::need(Size size, SampleType type) {
  RasterLayout layout;
  layout.grid.window.size = size;
  layout.tiling = Tiling::of_blocks(size, TiledRaster::kTile, kWindowPixels);
  layout.type = type;
  layout.bands.resize(1);
  return need(layout);
}

}  // namespace geocluster
