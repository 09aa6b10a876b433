#pragma once

#include <vector>

#include "geocluster/plugin/jobs/features_options.hpp"
#include "geocluster/plugin/vector/feature_table.hpp"

namespace geocluster {

/// What the options make of a layer's fields.
struct FeatureChoice {
  Selection selection;
  std::vector<double> attribute_weights;
  double location_weight = 0;  ///< Its share of the say.
};

/// Throws Error if the layer lacks what the options or the `saved` model need.
FeatureChoice choose_fields(const FeaturesOptions& options, const VectorSource& source,
                            const Model* saved, Notes& notes);

}  // namespace geocluster
