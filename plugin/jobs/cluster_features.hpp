#pragma once

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/jobs/features_options.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

/// Clusters a layer's features, and writes the outputs that the options name: all of them, or none.
/// Throws Error. GDAL's drivers must have been registered.
Report cluster_features(const FeaturesOptions& options, const Progress& progress = {});

}  // namespace geocluster
