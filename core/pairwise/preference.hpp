#pragma once

#include <optional>

#include "geocluster/core/pairwise/affinity.hpp"

namespace geocluster {

/// The `quantile` of minus the dissimilarity, over all pairs of samples that reach each other,
/// whatever their weights. Of more than 8,192 points, that many draws stand for them. By default it
/// is the median, without the pairs of equal samples if they would make it 0.
double similarity_quantile(const Points& points, std::optional<double> quantile, Random random,
                           const Progress& progress = {});

struct PreferenceSearch {
  double preference = 0;
  Exemplars exemplars;
  std::size_t runs = 0;
};

/// Looks for one preference that gives `k` exemplars, and returns the run that came closest.
PreferenceSearch search_preference(const Affinity& affinity, const Points& points, std::size_t k,
                                   double guess, const Progress& progress = {});

}  // namespace geocluster
