#include "geocluster/plugin/input/reading_memory.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {
namespace {

// Per pixel of a window: findings, index runs, labels, class ids, and one band in a wider type.
constexpr std::size_t kBookkeepingBytes = 24;
// Per pixel of a window, for each layer that is warped.
constexpr std::size_t kLookupBytes = 16;
// GDAL's buffers for resampling or warping one window.
constexpr std::size_t kResamplingBytes = 16 * kMebibyte;

/// The layer's pixels under a part of the map of this size, in all the chunks that it may meet.
Size reach_of(const Layer& layer, Size part) {
  const Point step = layer.placement.step();
  const Size chunk = layer.chunks ? layer.chunks->tile : Size{1, 1};
  const auto side = [&](double length, int unit, int most) {
    const double chunks = std::ceil(length / unit) + (layer.chunks ? 1 : 0);
    return static_cast<int>(std::min<double>(chunks * unit, most));
  };
  return {side(part.width * step.x, chunk.width, layer.raster.grid.size.width),
          side(part.height * step.y, chunk.height, layer.raster.grid.size.height)};
}

/// Adds what GDAL holds for one layer. Returns what it needs only while it reads.
std::size_t add_decoding(const Layer& layer, Size request, ReadingMemory& reading) {
  const Sources& sources = layer.raster.sources;
  const std::size_t pixel_bytes = layer.decoded_pixel_bytes();
  const std::size_t block = sources.block.pixels() * pixel_bytes;
  const std::size_t decoded = std::max(block, request.pixels() * pixel_bytes);
  std::size_t in_drivers = block;
  if (sources.depth > 0) {
    // Each block of a window may lie in another file, and the window may straddle two of them.
    const std::size_t open = 2 * divide_up(decoded, sources.block_bytes) + sources.depth;
    in_drivers = std::max(block, std::min(open, sources.rasters.size()) * sources.block_bytes);
    reading.open_sources += open;
    reading.depth = std::max(reading.depth, sources.depth);
  }
  // An open file holds its last block twice: compressed, and with its bands interleaved. GDAL
  // copies one band at a time out of that.
  reading.bytes += 2 * in_drivers;
  const std::size_t cached = decoded > block || !layer.raster.holds_last_block ? decoded : 0;
  reading.cache_bytes = std::max(reading.cache_bytes, cached);
  if (sources.shifted) {
    // Resampling reaches into the blocks on every side of the window.
    const Size reach{request.width + 2 * sources.block.width,
                     request.height + 2 * sources.block.height};
    reading.more_cache_bytes =
        std::max(reading.more_cache_bytes, reach.pixels() * pixel_bytes - decoded);
  }
  return std::max(cached, block / std::max<std::size_t>(layer.bands.size(), 1)) +
         (sources.shifted ? kResamplingBytes : 0);
}

}  // namespace

ReadingMemory reading_memory(const RasterLayout& layout) {
  const Size window = layout.tiling.tile;
  ReadingMemory reading;
  std::size_t while_reading = 0;
  for (const Layer& layer : layout.layers) {
    const Size reach = reach_of(layer, window);
    while_reading = std::max(
        while_reading, add_decoding(layer, layer.chunks ? layer.chunks->tile : reach, reading));
    const bool becomes_the_window = layer.bands.size() == layout.bands.size() &&
                                    layer.placement.is_shifted_copy() && !layer.chunks;
    if (!becomes_the_window) reading.bytes += reach.pixels() * layout.piece_bytes(layer);
    if (!layer.placement.is_parallel()) reading.bytes += window.pixels() * kLookupBytes;
    reading.largest_block =
        std::ranges::max(reading.largest_block, layer.raster.sources.block, {}, &Size::pixels);
  }
  reading.bytes += while_reading + window.pixels() * (layout.sample_bytes() + kBookkeepingBytes);
  return reading;
}

std::size_t shared_piece_bytes(const RasterLayout& layout, std::size_t threads) {
  const Tiling& tiling = layout.tiling;
  const auto rows = static_cast<double>(divide_up(threads, tiling.columns()));
  const Size at_work{tiling.raster.width, static_cast<int>(std::min<double>(
                                              rows * tiling.tile.height, tiling.raster.height))};
  std::size_t bytes = 0;
  for (const Layer& layer : layout.layers) {
    if (layer.chunks) bytes += reach_of(layer, at_work).pixels() * layout.piece_bytes(layer);
  }
  return bytes;
}

}  // namespace geocluster
