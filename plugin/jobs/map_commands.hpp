#pragma once

// The commands that start from a map. If one throws, no output has been created or changed. GDAL's
// drivers must be registered.

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/jobs/job_outcome.hpp"
#include "geocluster/plugin/jobs/map_command_options.hpp"

namespace geocluster {

JobOutcome refine(const RefineOptions& options, const Progress& progress = {});
JobOutcome polygonize(const PolygonizeOptions& options, const Progress& progress = {});
JobOutcome assess(const AssessOptions& options, const Progress& progress = {});

}  // namespace geocluster
