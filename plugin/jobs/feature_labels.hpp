#pragma once

#include <optional>
#include <vector>

#include "geocluster/plugin/jobs/feature_samples.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

struct FeatureLabels {
  /// A feature that has no cluster.
  static constexpr auto kNone = static_cast<Label>(kMaxClusters);

  // Of each valid feature.
  std::vector<Label> labels;
  std::vector<double> distances;  ///< NaN if there is none.

  // Of each cluster, in the model's order.
  std::vector<std::optional<Point>> places;
  std::vector<double> weights;
  /// Whether its rule holds each valid feature. Empty unless memberships are wanted.
  std::vector<std::vector<bool>> members;
  /// The valid feature that is its medoid or exemplar. Empty if the fit gave none.
  std::vector<std::uint32_t> representatives;
};

/// Labels the samples by the report's model, which it completes if it was fitted just now. Gives
/// the report its classes and totals.
FeatureLabels label_features(const FeaturesOptions& options, FeatureSamples& samples,
                             const FutureDevice& device, Report& report);

}  // namespace geocluster
