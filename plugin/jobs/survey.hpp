#pragma once

#include "geocluster/core/fit_plan.hpp"
#include "geocluster/core/sample_store.hpp"
#include "geocluster/core/statistics.hpp"
#include "geocluster/plugin/input/pixel_source.hpp"

namespace geocluster {

/// What a fit needs to know of a raster before it starts.
struct Survey {
  Statistics statistics;
  SampleBuffer sample;
  DroppedPixels dropped;
};

/// Decodes the raster once, and loads `store` on the way. Throws if the pixels cannot be
/// classified.
Survey survey_raster(const PixelSource& source, const FitPlan& plan, SampleStore& store,
                     const Progress& progress);

void require_valid_pixels(const RasterLayout& layout, std::uint64_t valid,
                          const DroppedPixels& dropped);
void require_within_limits(const RasterLayout& layout, const Statistics& statistics,
                           double limit = kMaxMagnitude);

}  // namespace geocluster
