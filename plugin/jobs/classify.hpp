#pragma once

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/jobs/raster_report.hpp"

namespace geocluster {

/// Classifies a stack of rasters, file to file. If it throws, no output has been created or
/// changed. GDAL's drivers must be registered.
RasterReport classify(const ClassifyOptions& options, const Progress& progress = {});

}  // namespace geocluster
