#pragma once

#include <string>

#include "geocluster/plugin/input/raster_options.hpp"
#include "geocluster/plugin/jobs/job_options.hpp"
#include "geocluster/plugin/jobs/map_step_options.hpp"

namespace geocluster {

struct ClassifyOptions : JobOptions {
  RasterOptions raster;
  std::string distance;
  std::string confidence;
  MapStepOptions steps;
};

OptionGroups declare_options(ClassifyOptions& options);
/// For a command that classifies rasters in its `own` way. Its groups follow those of the input.
OptionGroups declare_raster_options(ClassifyOptions& options, OwnOptions own);

/// Throws UsageError if one option would be ignored because of another.
void require_consistent(const ClassifyOptions& options);

}  // namespace geocluster
