#pragma once

#include <span>
#include <vector>

#include "geocluster/core/pairwise/points.hpp"
#include "geocluster/core/progress.hpp"

namespace geocluster {

/// The preferences of `exemplars`, less each point's weight x dissimilarity to the nearest.
double net_similarity(const Points& points, std::span<const double> preferences,
                      const std::vector<PointIndex>& exemplars);

/// Each point's, as a position among `exemplars`.
std::vector<std::uint32_t> nearest_exemplars(const Points& points,
                                             const std::vector<PointIndex>& exemplars);

/// Adds the worst served point to `first` again and again, and returns the set with the best net
/// similarity on the way.
std::vector<PointIndex> greedy_exemplars(const Points& points, std::span<const double> preferences,
                                         PointIndex first, const Progress& progress);

/// The last step of affinity propagation: each cluster's best member becomes its exemplar. They
/// come back in rising order.
std::vector<PointIndex> best_members(const Points& points, std::span<const double> preferences,
                                     const std::vector<PointIndex>& exemplars,
                                     const Progress& progress);

}  // namespace geocluster
