#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/gdal/geometry.hpp"
#include "geocluster/plugin/jobs/feature_labels.hpp"
#include "geocluster/plugin/vector/layer_writer.hpp"

namespace geocluster {

/// The layers that a clustering of features gives. Each must not outlive this.
class FeatureOutputs {
 public:
  /// The references must outlive it.
  FeatureOutputs(const FeaturesOptions& options, const VectorSource& source,
                 const FeatureSamples& samples, const FeatureLabels& labels, Report& report);

  /// Every feature, with its cluster.
  LayerContents features(const VectorFormat& format) const;
  LayerContents centers(const VectorFormat& format) const;
  LayerContents hulls(const VectorFormat& format) const;

  // The names of the fields that features() adds. Each is empty if there is no such field.
  std::string cluster_field;
  std::string distance_field;
  std::string flag_field;  ///< Marks medoids or exemplars.
  std::string rule_field;
  std::string memberships_field;

 private:
  /// Shows `visit` every feature of the source, with its position among the valid ones if it is
  /// one.
  void read_again(const std::function<void(OGRFeature&, std::optional<std::size_t>)>& visit) const;
  void add_original_fields(OGRFeatureDefn& definition) const;
  /// Fill the new fields for a valid feature. `cluster` is the first of them.
  void set_distance(OGRFeature& feature, int cluster, std::size_t valid) const;
  void set_rule(OGRFeature& feature, int cluster, std::size_t valid,
                const std::vector<std::string>& rules) const;
  /// Each class's, in the model's order, cut short where that format needs it.
  std::vector<std::string> rule_texts(const VectorFormat& format) const;
  /// One feature for each cluster, with the geometry that `shape_of` its label gives.
  LayerContents summary(const VectorFormat& format, OGRwkbGeometryType type,
                        std::function<Geometry(std::size_t)> shape_of) const;

  const FeaturesOptions& options_;
  const VectorSource& source_;
  const FeatureSamples& samples_;
  const FeatureLabels& labels_;
  const Report& report_;
};

}  // namespace geocluster
