#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/input/raster_options.hpp"
#include "geocluster/plugin/jobs/map_step_options.hpp"

namespace geocluster {

/// What every command that starts from a map takes. That is the first input.
struct MapCommandOptions : CommandOptions {
  RasterOptions map;
  std::vector<std::string> image_files;
  RasterOptions image;
  MapStepOptions steps;
};

struct RefineOptions : MapCommandOptions {};
struct PolygonizeOptions : MapCommandOptions {};
/// The second input is the reference, and there is no output.
struct AssessOptions : MapCommandOptions {};

OptionGroups declare_options(RefineOptions& options);
OptionGroups declare_options(PolygonizeOptions& options);
OptionGroups declare_options(AssessOptions& options);

}  // namespace geocluster
