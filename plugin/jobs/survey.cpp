#include "geocluster/plugin/jobs/survey.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/core/reservoir.hpp"

namespace geocluster {
namespace {

void require_classifiable(const RasterLayout& layout, const Statistics& statistics,
                          std::uint64_t fill_pixels) {
  if (statistics.count == 0) {
    throw Error(fmt::format(
        "{} has no valid pixel: each is {}; check the file, choose other bands with -b, or pass "
        "--nodata none",
        layout.path, fill_pixels > 0 ? "zero fill" : "nodata, NaN or masked in some band"));
  }
  for (std::size_t b = 0; b < layout.bands.size(); ++b) {
    const BandStatistics& band = statistics.bands[b];
    if (band.largest_magnitude() <= kMaxMagnitude) continue;
    throw Error(fmt::format(
        "band {0} of {1} holds {2}, beyond the limit of +-{3}; if it marks missing data, pass "
        "--nodata {2}",
        layout.bands[b].number, layout.path, band.max > kMaxMagnitude ? band.max : band.min,
        kMaxMagnitude));
  }
}

}  // namespace

Survey survey_raster(const RasterSource& source, const KMeansPlan& plan, SampleStore& store,
                     Notes& notes, const Progress& progress) {
  const RasterLayout& layout = source.layout();
  Reservoir reservoir(layout.type, layout.bands.size(), plan.sample_size, plan.sampling_random());
  Statistics statistics(layout.bands.size());
  std::mutex mutex;
  std::atomic<std::uint64_t> fill_pixels = 0;
  std::atomic<std::size_t> done = 0;

  parallel_each(source.block_count(), [&](std::size_t index) {
    const RasterBlock block = source.read_block(index);
    fill_pixels += block.fill_pixels;
    store.offer(index, block.valid);
    if (plan.sample_size > 0) reservoir.offer(block.valid);
    const Statistics own(block.valid.samples.view());
    progress.report(static_cast<double>(++done) / static_cast<double>(source.block_count()));
    const std::scoped_lock lock(mutex);
    statistics += own;
  });
  source.close_files();

  require_classifiable(layout, statistics, fill_pixels);
  if (fill_pixels > 0) {
    notes.push_back(
        fmt::format("{} pixels are 0 in {} band and were taken as fill; --nodata none keeps them",
                    fill_pixels.load(), layout.fill.any_band ? "a" : "every"));
  }
  return {std::move(statistics), std::move(reservoir).take()};
}

}  // namespace geocluster
