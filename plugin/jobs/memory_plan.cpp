#include "geocluster/plugin/jobs/memory_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/reservoir.hpp"
#include "geocluster/plugin/output/class_raster.hpp"

namespace geocluster {
namespace {

// The program's own 100 MB, which the budget leaves out, has this much to spare for work.
constexpr std::size_t kOwnBytes = 24 * kMebibyte;
constexpr std::size_t kWindowBytes = 6 * kMebibyte;
// Per pixel of a window: flags, index runs, labels, class ids, and one band in a wider type.
constexpr std::size_t kBookkeepingBytes = 24;
// Per window of the raster: its place in the store.
constexpr std::size_t kSlotBytes = 128;
// GDAL's buffers for resampling or warping one window.
constexpr std::size_t kResamplingBytes = 16 * kMebibyte;
// GDAL's own limit, which keeps clear of the system's.
constexpr std::size_t kUsualOpenFiles = 100;
// Per cell of the attribute table, while GDAL holds it as XML.
constexpr std::size_t kTableCellBytes = 256;

/// One thread's tallies and copies of the centres, and its part in the search.
std::size_t fitting_bytes(const RasterLayout& layout, const KMeansPlan& fit) {
  const std::size_t bands = layout.bands.size();
  const std::size_t tally = Tally::cell_count(fit.k, bands, SampleSpace::max_columns(layout.type));
  return sizeof(double) * (2 * tally + 6 * fit.k * bands + 3 * fit.restart_sample_size) +
         sizeof(Label) * fit.sample_size + 2 * bands * sizeof(BandStatistics);
}

/// What one thread needs in order to read its windows.
struct Reading {
  std::size_t bytes = 0;
  std::size_t cache_bytes = 0;       ///< The part of `bytes` that is in GDAL's block cache.
  std::size_t more_cache_bytes = 0;  ///< Without these it works, but decodes blocks many times.
  std::size_t open_sources = 0;      ///< Of a virtual raster.
};

Reading plan_reading(const RasterLayout& layout, Size window) {
  const Sources& sources = layout.sources;
  const std::size_t block = sources.block.pixels() * layout.decoded_pixel_bytes;
  const std::size_t decoded = std::max(block, window.pixels() * layout.decoded_pixel_bytes);
  Reading reading;
  std::size_t in_drivers = block;
  if (sources.depth > 0) {
    // Each block of a window may lie in another file, and the window may straddle two of them.
    reading.open_sources = 2 * divide_up(decoded, sources.block_bytes) + sources.depth;
    in_drivers = std::max(
        block, std::min(reading.open_sources, sources.rasters.size()) * sources.block_bytes);
  }
  if (decoded > block || !layout.holds_last_block) reading.cache_bytes = decoded;
  if (sources.shifted) {
    reading.bytes = kResamplingBytes;
    // Resampling reaches into the blocks on every side of the window.
    const Size reach{window.width + 2 * sources.block.width,
                     window.height + 2 * sources.block.height};
    reading.more_cache_bytes = reach.pixels() * layout.decoded_pixel_bytes - decoded;
  }
  // An open file holds its last block twice: compressed, and with its bands interleaved. GDAL
  // copies one band at a time out of that.
  reading.bytes += 2 * in_drivers + std::max(reading.cache_bytes, block / layout.bands.size()) +
                   window.pixels() * (layout.sample_bytes() + kBookkeepingBytes);
  return reading;
}

}  // namespace

MemoryPlan plan_memory(std::size_t budget, int threads, const RasterLayout& layout,
                       const KMeansPlan& fit) {
  const std::size_t available = budget + kOwnBytes;
  const std::size_t bands = layout.bands.size();
  // What GDAL resamples can depend on the window, so the budget has no say in the windows.
  const std::size_t pixel_bytes = std::max(layout.sample_bytes(), layout.decoded_pixel_bytes);
  const Tiling tiling = Tiling::of_blocks(layout.size, layout.sources.block,
                                          std::min(kWindowPixels, kWindowBytes / pixel_bytes));
  const Reading reading = plan_reading(layout, tiling.tile);
  std::size_t per_thread = reading.bytes + fitting_bytes(layout, fit);

  const std::size_t sample = Reservoir::bytes_needed(layout.type, bands, fit.sample_size);
  const std::size_t model =
      fit.k * ((bands + 8) * kTableCellBytes + fit.restarts * bands * sizeof(double));
  const std::size_t writing = TileAssembler::bytes_needed({layout.size, ClassRaster::kTile},
                                                          size_of(class_type(fit.k)), tiling);
  const std::size_t shared = sample + model + writing + tiling.count() * kSlotBytes;

  if (shared + per_thread > available) {
    const auto megabytes = [](std::size_t bytes) { return divide_up(bytes, kMebibyte); };
    throw Error(fmt::format(
        "{}M of memory is too little for {}: its blocks of {} x {} pixels take {}M to read, and "
        "the fit and the output take {}M; pass --memory {}M or more{}",
        megabytes(budget), layout.path, layout.sources.block.width, layout.sources.block.height,
        megabytes(reading.bytes), megabytes(shared + per_thread - reading.bytes),
        megabytes(shared + per_thread - kOwnBytes),
        tiling.tile.pixels() > kWindowPixels ? ", or retile it with gdal_translate -co TILED=YES"
                                             : ""));
  }
  const std::size_t more_cache =
      std::min(reading.more_cache_bytes, available - shared - per_thread);
  per_thread += more_cache;
  // Threads leave an eighth, which holds the indices of a scene that stays on a GPU.
  const std::size_t affordable = std::clamp<std::size_t>((available - shared) / 8 * 7 / per_thread,
                                                         1, static_cast<std::size_t>(threads));
  const std::size_t cache_bytes = affordable * (reading.cache_bytes / 4 * 5 + more_cache);
  // A thread fails unless it can open one file at each level.
  const std::size_t most_open = std::max(kUsualOpenFiles, affordable * (layout.sources.depth + 1));
  return {.tiling = tiling,
          .threads = static_cast<int>(affordable),
          .gdal_cache_bytes = cache_bytes > 0 ? cache_bytes + kMebibyte : 0,
          .open_sources = std::min(affordable * reading.open_sources, most_open),
          .kept_sample_bytes = available - shared - affordable * per_thread};
}

}  // namespace geocluster
