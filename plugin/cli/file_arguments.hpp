#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/jobs/features_options.hpp"
#include "geocluster/plugin/jobs/map_command_options.hpp"
#include "geocluster/plugin/jobs/segment_options.hpp"

namespace geocluster::cli {

/// Adds `files` to the inputs, except that the last is the output unless the options have one.
/// Throws UsageError if either is missing.
void take_files(std::vector<std::string> files, ClassifyOptions& options);
void take_files(std::vector<std::string> files, FeaturesOptions& options);
void take_files(std::vector<std::string> files, SegmentOptions& options);
void take_files(std::vector<std::string> files, RefineOptions& options);
void take_files(std::vector<std::string> files, PolygonizeOptions& options);
/// Both are inputs.
void take_files(std::vector<std::string> files, AssessOptions& options);

}  // namespace geocluster::cli
