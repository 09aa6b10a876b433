#include "geocluster/plugin/jobs/memory_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/reservoir.hpp"
#include "geocluster/plugin/output/legend.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"

namespace geocluster {
namespace {

// The program's own 100 MB, which the budget leaves out, has this much to spare for work.
constexpr std::size_t kOwnBytes = 24 * kMebibyte;
// Per window of the raster: its place in the store.
constexpr std::size_t kSlotBytes = 128;
// GDAL's own limit, which keeps clear of the system's.
constexpr std::size_t kUsualOpenFiles = 100;
// Per cell of the attribute table, while GDAL holds it as XML.
constexpr std::size_t kTableCellBytes = 256;
// Per candidate for k: its labels and silhouettes.
constexpr std::size_t kCandidateBytes = std::size_t{64} * 1024;

/// One thread's tallies and copies of the centres, its part in the search, and what it derives from
/// a window.
std::size_t working_bytes(const RasterLayout& layout, const Workload& work) {
  const std::size_t bands = layout.bands.size();
  const SampleType type = work.projected > 0 ? SampleType::kFloat32 : layout.type;
  const std::size_t tally =
      Tally::cell_count(work.clusters, bands, SampleSpace::max_columns(type, work.squares));
  const std::size_t fitting =
      sizeof(double) * (2 * tally + 6 * work.clusters * bands + 3 * work.restart_samples) +
      sizeof(Label) * work.drawn + 2 * bands * sizeof(BandStatistics);
  // Two windows for each thread may await the writer.
  const std::size_t per_pixel = sizeof(float) * (work.projected + 2 * work.measures) +
                                (work.refines ? sizeof(double) : 0) + 2 * work.flag_bytes;
  const std::size_t moments = work.covariances > 0 ? sizeof(double) * bands * (bands + 256) : 0;
  return fitting + layout.tiling.tile.pixels() * per_pixel + moments + work.mafia.per_thread;
}

std::size_t shared_bytes(const RasterLayout& layout, const Workload& work) {
  const std::size_t bands = layout.bands.size();
  const std::size_t sample = Reservoir::bytes_needed(layout.type, bands, work.drawn) +
                             work.drawn * work.projected * sizeof(float) +
                             Points::bytes_needed(work.points, bands) + work.mafia.shared;
  const std::size_t model =
      work.classes * ((bands + 8) * kTableCellBytes +
                      (work.restarts + work.candidates) * bands * sizeof(double)) +
      work.covariances * bands * bands * kCovarianceBytes + work.candidates * kCandidateBytes;
  const std::size_t writing = TileAssembler::bytes_needed(
      {layout.size(), TiledRaster::kTile},
      size_of(class_type(work.largest_id)) + work.measures * sizeof(float) + work.flag_bytes,
      layout.tiling);
  return sample + model + (work.writes_map ? writing : 0) + work.regions.shared +
         layout.tiling.count() * kSlotBytes * (work.projected > 0 ? 2 : 1);
}

}  // namespace

void MemoryPlan::add_note(Notes& notes) const {
  if (!lacks_rows) return;
  notes.emplace_back(
      "a row of the image's blocks did not fit in memory, so each was decoded many times; a larger "
      "--memory would be much faster");
}

MemoryPlan plan_memory(std::size_t budget, int threads, const RasterLayout& layout,
                       const Workload& work) {
  const std::size_t available = budget + kOwnBytes;
  const ReadingMemory reading = reading_memory(layout);
  std::size_t per_thread = reading.bytes + working_bytes(layout, work) + work.regions.per_thread;
  std::size_t shared = shared_bytes(layout, work);

  if (shared + per_thread > available) {
    const auto megabytes = [](std::size_t bytes) { return divide_up(bytes, kMebibyte); };
    throw Error(fmt::format(
        "{}M of memory is too little for {} x {} pixels of {}: its blocks of {} x {} pixels take "
        "{}M to read, and "
        "the work and the output take {}M; pass --memory {}M or more{}",
        megabytes(budget), layout.size().width, layout.size().height, layout.name,
        reading.largest_block.width, reading.largest_block.height, megabytes(reading.bytes),
        megabytes(shared + per_thread - reading.bytes), megabytes(shared + per_thread - kOwnBytes),
        reading.largest_block.pixels() > kWindowPixels
            ? ", or retile it with gdal_translate -co TILED=YES"
            : ""));
  }
  const std::size_t more_cache =
      std::min(reading.more_cache_bytes, available - shared - per_thread);
  per_thread += more_cache;
  const std::size_t spare = available - shared - per_thread;
  const std::size_t for_threads =
      std::min(spare / 4, 2 * static_cast<std::size_t>(threads) * per_thread);
  const std::size_t tables = std::min(work.table_bytes, spare - for_threads);
  shared += tables;
  // A thread is worth less than decoding each block once.
  const std::size_t least_cache =
      std::min(work.image_cache.with(1), available - shared - per_thread);
  // Threads leave an eighth, which holds the indices of a scene that stays on a GPU.
  const std::size_t affordable =
      std::clamp<std::size_t>((available - shared - least_cache) / 8 * 7 / per_thread, 1,
                              static_cast<std::size_t>(threads));
  const std::size_t left = available - shared - affordable * per_thread;
  const std::size_t pieces = std::min(shared_piece_bytes(layout, affordable), left / 8 * 7);
  const bool keeps_image = work.whole_image_bytes > 0 && work.whole_image_bytes <= left - pieces;
  const std::size_t images = keeps_image
                                 ? work.whole_image_bytes
                                 : std::min(work.image_cache.with(affordable), left - pieces);
  const std::size_t cache_bytes = affordable * (reading.cache_bytes / 4 * 5 + more_cache);
  // A thread fails unless it can open one file at each level.
  const std::size_t most_open = std::max(kUsualOpenFiles, affordable * (reading.depth + 1));
  return {.threads = static_cast<int>(affordable),
          .gdal_cache_bytes = cache_bytes > 0 ? cache_bytes + kMebibyte : 0,
          .open_sources = std::min(affordable * reading.open_sources, most_open),
          .shared_piece_bytes = pieces,
          .table_bytes = tables,
          .image_cache_bytes = images,
          .lacks_rows = images < work.image_cache.shared,
          .kept_sample_bytes = left - pieces - images};
}

}  // namespace geocluster
