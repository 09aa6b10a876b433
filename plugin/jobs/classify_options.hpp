#pragma once

#include <string>

#include "geocluster/plugin/input/raster_options.hpp"
#include "geocluster/plugin/jobs/job_options.hpp"

namespace geocluster {

struct ClassifyOptions : JobOptions {
  RasterOptions raster;
  std::string distance;
  std::string confidence;
};

OptionGroups declare_options(ClassifyOptions& options);

/// Throws UsageError if one option would be ignored because of another.
void require_consistent(const ClassifyOptions& options);

}  // namespace geocluster
