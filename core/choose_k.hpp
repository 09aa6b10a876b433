#pragma once

#include <span>
#include <vector>

#include "geocluster/core/each_k.hpp"

namespace geocluster {

/// A k-means clustering of a sample, and its scores.
struct Candidate {
  std::size_t k = 0;
  double mean_squared_error = 0;
  double silhouette = 0;         ///< Rousseeuw (1987). Higher is better.
  double calinski_harabasz = 0;  ///< Higher is better; infinite if the error is 0.
  double davies_bouldin = 0;     ///< Lower is better.
};

/// Scores each set of two or more centres. The silhouette, whose cost is quadratic, is that of the
/// first few thousand samples. `space` describes `sample`.
std::vector<Candidate> score_clusterings(const SampleSpace& space, const SampleView& sample,
                                         std::span<const Centers> clusterings,
                                         const Progress& progress = {});

struct KChoice {
  std::size_t k = 0;
  std::vector<Candidate> candidates;
};

/// Fits and scores each k of the plan's range. It takes the best silhouette among those that leave
/// no distinct clusters joined.
KChoice choose_k(const FitPlan& plan, const SampleSpace& space, const SampleView& sample,
                 const FutureDevice& device, const Progress& progress = {});

/// The one at which the squared error bends: it lies farthest below the line from first to last.
const Candidate& elbow_of(std::span<const Candidate> candidates);

}  // namespace geocluster
