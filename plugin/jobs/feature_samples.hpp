#pragma once

#include <optional>
#include <vector>

#include "geocluster/plugin/jobs/features_options.hpp"
#include "geocluster/plugin/vector/distance_table.hpp"
#include "geocluster/plugin/vector/feature_table.hpp"
#include "geocluster/plugin/vector/locator.hpp"

namespace geocluster {

/// A layer's valid features, as samples: first the bands of any location, then the attributes. With
/// a table of distances, the one band is a feature's row in it.
struct FeatureSamples {
  FeatureTable table;
  std::string crs;  ///< The layer's, or what it was taken to be.
  Location location;
  std::optional<Locator> locator;  ///< If there is a location.
  double location_weight = 0;
  std::vector<ModelBand> bands;
  std::vector<double> attribute_weights;
  SampleBuffer values;
  std::optional<FeatureDistances> distances;
  std::size_t spare_bytes = 0;  ///< Of the budget.

  std::vector<BandUnits> units() const;
};

/// Throws an Error that names the budget needed, unless `bytes` are to spare for `what`.
void require_spare_memory(const FeaturesOptions& options, const FeatureSamples& samples,
                          std::size_t bytes, const std::string& what);

/// Reads what the options name, or what the `saved` model needs. `distances` are the table that
/// they name, if any. Throws Error if no feature is valid, or if they do not fit in the budget.
FeatureSamples read_samples(const FeaturesOptions& options, const VectorSource& source,
                            const VectorSource* distances, const Model* saved, Notes& notes,
                            const Progress& progress);

}  // namespace geocluster
