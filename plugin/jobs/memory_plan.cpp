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
// Per cell of the attribute table, while GDAL holds it as XML.
constexpr std::size_t kTableCellBytes = 256;

/// One thread's tallies and copies of the centres, and its part in the search.
std::size_t fitting_bytes(const RasterLayout& layout, const KMeansPlan& fit) {
  const std::size_t bands = layout.bands.size();
  const std::size_t tally = Tally::cell_count(fit.k, bands, SampleSpace::max_columns(layout.type));
  return sizeof(double) * (2 * tally + 6 * fit.k * bands + 3 * fit.restart_sample_size) +
         sizeof(Label) * fit.sample_size + 2 * bands * sizeof(BandStatistics);
}

}  // namespace

MemoryPlan plan_memory(std::size_t budget, int threads, const RasterLayout& layout,
                       const KMeansPlan& fit) {
  const std::size_t available = budget + kOwnBytes;
  const std::size_t bands = layout.bands.size();
  const std::size_t window_bytes = std::min(kWindowBytes, available / 16);
  const std::size_t pixel_bytes = std::max(layout.sample_bytes(), layout.decoded_pixel_bytes);
  const Tiling tiling = Tiling::of_blocks(layout.size, layout.block,
                                          std::min(kWindowPixels, window_bytes / pixel_bytes));

  // A block is held twice more while it is decoded: compressed, and with its bands interleaved.
  const std::size_t block = layout.block.pixels() * layout.decoded_pixel_bytes;
  const std::size_t window = tiling.tile.pixels() * layout.decoded_pixel_bytes;
  const bool needs_cache = window > block || !layout.holds_last_block;
  // Without a cache, GDAL still holds the band that it is copying.
  const std::size_t cached = needs_cache ? std::max(block, window) : block / bands;
  const std::size_t reading =
      cached + 2 * block + tiling.tile.pixels() * (layout.sample_bytes() + kBookkeepingBytes);
  const std::size_t per_thread = reading + fitting_bytes(layout, fit);

  const std::size_t sample = Reservoir::bytes_needed(layout.type, bands, fit.sample_size);
  const std::size_t model =
      fit.k * ((bands + 8) * kTableCellBytes + fit.restarts * bands * sizeof(double));
  const std::size_t writing = TileAssembler::bytes_needed({layout.size, ClassRaster::kTile},
                                                          size_of(class_type(fit.k)), tiling);
  const std::size_t shared = sample + model + writing + tiling.count() * kSlotBytes;

  if (shared + per_thread > available) {
    const auto megabytes = [](std::size_t bytes) { return divide_up(bytes, kMebibyte); };
    // A larger budget brings larger windows.
    const std::size_t needed = (shared + per_thread) + 4 * (kWindowBytes - window_bytes) +
                               kWindowPixels * kBookkeepingBytes - kOwnBytes;
    throw Error(fmt::format(
        "{}M of memory is too little for {}: its blocks of {} x {} pixels take {}M to read, and "
        "the fit and the output take {}M; pass --memory {}M or more",
        megabytes(budget), layout.path, layout.block.width, layout.block.height, megabytes(reading),
        megabytes(shared + per_thread - reading), megabytes(needed)));
  }
  // Threads leave an eighth, which holds the indices of a scene that stays on a GPU.
  const std::size_t affordable = std::clamp<std::size_t>((available - shared) / 8 * 7 / per_thread,
                                                         1, static_cast<std::size_t>(threads));
  return {.tiling = tiling,
          .threads = static_cast<int>(affordable),
          .gdal_cache_bytes = needs_cache ? affordable * (cached + cached / 4) + kMebibyte : 0,
          .kept_sample_bytes = available - shared - affordable * per_thread};
}

}  // namespace geocluster
