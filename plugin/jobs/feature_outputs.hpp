#pragma once

#include <string>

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
  LayerContents features() const;
  LayerContents centers() const;
  LayerContents hulls() const;

  // The names of the fields that features() adds.
  std::string cluster_field;
  std::string distance_field;
  std::string flag_field;  ///< Empty unless the fit gave medoids or exemplars.

 private:
  /// Shows `visit` every feature of the source, with its position among the valid ones if it is
  /// one.
  void read_again(const std::function<void(OGRFeature&, std::optional<std::size_t>)>& visit) const;
  void add_geometry_field(OGRFeatureDefn& definition, OGRwkbGeometryType type,
                          const char* name = "") const;
  void add_original_fields(OGRFeatureDefn& definition) const;
  /// Fills the new fields, of which `cluster` is the first.
  void set_results(OGRFeature& feature, int cluster, std::optional<std::size_t> valid) const;
  /// One feature for each cluster, with the geometry that `shape_of` its label gives.
  LayerContents summary(const std::string& file, OGRwkbGeometryType type,
                        std::function<Geometry(std::size_t)> shape_of) const;

  const FeaturesOptions& options_;
  const VectorSource& source_;
  const FeatureSamples& samples_;
  const FeatureLabels& labels_;
  const Report& report_;
};

}  // namespace geocluster
