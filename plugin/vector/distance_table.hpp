#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geocluster/core/pairwise/points.hpp"
#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/vector/vector_source.hpp"

namespace geocluster {

/// A user's distances between features.
struct FeatureDistances {
  std::shared_ptr<DistanceTable> table;
  /// Whether any row names each feature.
  std::vector<bool> is_named;
};

/// Reads rows of from, to and distance among the features that have those `ids`. A pair that is
/// given one way only holds for both. Throws Error.
FeatureDistances read_distances(const VectorSource& rows, const std::vector<std::string>& ids,
                                Notes& notes, const Progress& progress);

}  // namespace geocluster
