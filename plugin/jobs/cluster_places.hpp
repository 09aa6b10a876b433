#pragma once

#include <optional>
#include <vector>

#include "geocluster/plugin/jobs/feature_labels.hpp"

namespace geocluster {

/// Where each cluster lies, in the layer's coordinates: at its medoid or exemplar, or else at its
/// centre, or else at its members' mean.
std::vector<std::optional<Point>> places_of(const Model& model, const FeatureSamples& samples,
                                            const FeatureLabels& found);

}  // namespace geocluster
