#pragma once

#include "geocluster/core/kmeans.hpp"
#include "geocluster/core/sample_store.hpp"
#include "geocluster/core/statistics.hpp"
#include "geocluster/plugin/input/raster_source.hpp"

namespace geocluster {

/// What a fit needs to know of a raster before it starts.
struct Survey {
  Statistics statistics;
  SampleBuffer sample;
};

/// Decodes the raster once, in parallel, and offers each block to `store` on the way.
/// Throws if the pixels cannot be classified.
Survey survey_raster(const RasterSource& source, const KMeansPlan& plan, SampleStore& store,
                     Notes& notes, const Progress& progress);

}  // namespace geocluster
