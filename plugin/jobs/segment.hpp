#pragma once

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/jobs/job_outcome.hpp"
#include "geocluster/plugin/jobs/segment_options.hpp"

namespace geocluster {

/// Segments a stack of rasters, file to file. If it throws, no output has been created or changed.
/// GDAL's drivers must be registered.
JobOutcome segment(const SegmentOptions& options, const Progress& progress = {});

}  // namespace geocluster
