#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/jobs/features_options.hpp"

namespace geocluster::cli {

/// Adds `files` to the inputs, except that the last is the output unless the options have one.
/// Throws UsageError if either is missing.
void take_files(std::vector<std::string> files, ClassifyOptions& options);
void take_files(std::vector<std::string> files, FeaturesOptions& options);

}  // namespace geocluster::cli
