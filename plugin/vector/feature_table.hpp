#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/vector/vector_source.hpp"

namespace geocluster {

/// A field that features are compared by.
struct AttributeField {
  int field = 0;
  bool is_categorical = false;
  /// If there are none, they are those that are read, in rising order.
  std::vector<std::string> categories{};
};

/// What to read of each feature.
struct Selection {
  std::vector<AttributeField> attributes;
  bool needs_location = false;
  bool wants_location = false;  ///< Of those features that have one.
  std::optional<int> weight;
  std::optional<int> preference;
  std::optional<int> id;
  std::size_t most_features = 0;
};

/// Features that have no part in the clustering, each under the first cause that holds.
struct DroppedFeatures {
  std::uint64_t no_location = 0;
  std::uint64_t null_value = 0;
  std::uint64_t unreachable = 0;  ///< By a table of distances.
};

/// The values of a layer's valid features.
struct FeatureTable {
  std::size_t features = 0;  ///< Valid or not.
  bool ids_are_positions = true;
  DroppedFeatures dropped;
  std::vector<ModelBand> attributes;

  // Each has one entry for each valid feature, or none if it was not selected.
  std::vector<std::uint32_t> positions;
  std::vector<Point> points;  ///< NaN where there is none.
  std::vector<double> weights;
  std::vector<double> preferences;
  std::vector<std::string> ids;
  std::vector<std::vector<double>> columns;  ///< Of each attribute.

  std::size_t size() const { return positions.size(); }
  double weight(std::size_t valid) const { return weights.empty() ? 1 : weights[valid]; }
};

/// Empty if there are more than the selection allows. Throws Error if a value cannot be used.
std::optional<FeatureTable> read_features(const VectorSource& source, const Selection& selection,
                                          const Progress& progress);

/// Whether a field is better taken as categories than as numbers, some of which may be mistyped.
bool holds_categories(const VectorSource& source, int field);

}  // namespace geocluster
