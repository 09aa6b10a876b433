#pragma once

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

/// Classifies a stack of rasters, file to file. If it throws, no output has been created or
/// changed. GDAL's drivers must be registered.
Report classify(const ClassifyOptions& options, const Progress& progress = {});

}  // namespace geocluster
