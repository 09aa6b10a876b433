#include "geocluster/plugin/jobs/survey.hpp"

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/core/reservoir.hpp"

namespace geocluster {

Survey survey_raster(const PixelSource& source, const FitPlan& plan, SampleStore& store,
                     const Progress& progress) {
  const RasterLayout& layout = source.layout();
  Reservoir reservoir(layout.type, layout.bands.size(), plan.drawn_size, plan.sampling_random());
  DroppedPixels dropped;
  std::mutex mutex;
  const auto read = [&](std::size_t window) {
    RasterBlock block = source.read_block(window);
    reservoir.offer(block.valid);
    const std::scoped_lock lock(mutex);
    dropped += block.dropped;
    return std::move(block.valid);
  };
  Statistics statistics = store.load(layout.bands.size(), read, progress);
  source.close_files();

  require_valid_pixels(layout, statistics.count, dropped);
  require_within_limits(layout, statistics);
  return {std::move(statistics), std::move(reservoir).take(), dropped};
}

void require_valid_pixels(const RasterLayout& layout, std::uint64_t valid,
                          const DroppedPixels& dropped) {
  if (valid > 0) return;
  const char* cause =
      "nodata, NaN or masked in some band; check the input, choose other bands "
      "with -b, or pass --nodata none";
  if (dropped.mask == layout.size().pixels()) {
    cause = "outside --mask, which keeps the pixels in its polygons or that are not 0";
  } else if (dropped.clouds > 0) {
    cause = "cloud or missing; leave --mask-clouds out to classify the clouds";
  } else if (dropped.fill > 0) {
    cause = "zero fill or missing; --nodata none keeps the zeros";
  }
  throw Error(fmt::format("{} has no valid pixel: each is {}", layout.name, cause));
}

void require_within_limits(const RasterLayout& layout, const Statistics& statistics, double limit) {
  for (std::size_t b = 0; b < layout.bands.size(); ++b) {
    const BandStatistics& band = statistics.bands[b];
    if (band.largest_magnitude() <= limit) continue;
    throw Error(fmt::format(
        "band {0} of {1} holds {2}, beyond the limit of +-{3}; if it marks missing data, pass "
        "--nodata {2}",
        layout.bands[b].number, layout.name, band.max > limit ? band.max : band.min, limit));
  }
}

}  // namespace geocluster
