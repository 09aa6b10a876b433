#pragma once

#include <optional>

#include "geocluster/core/fit_options.hpp"
#include "geocluster/core/random.hpp"
#include "geocluster/core/search.hpp"

namespace geocluster {

/// The course of a fit. It follows from the options and the data's shape, never from the machine.
/// A fit searches and converges on a sample, then finishes on all. Given centres skip the search.
struct FitPlan {
  FitOptions options;
  bool of_pixels = true;          ///< Or of features.
  ClassRange k;                   ///< 0 if the method finds it.
  std::size_t most_clusters = 0;  ///< At any time.
  std::optional<Centers> given_centers;
  /// Samples to draw with a Reservoir. They also serve to measure the data.
  std::size_t drawn_size = 0;
  /// How many of those the fit converges on; 0 if it starts on all. A pairwise method is exact up
  /// to this many distinct ones.
  std::size_t sample_size = 0;
  StoppingRule on_sample;
  /// Absent if the fit ends on the sample.
  std::optional<StoppingRule> on_all;

  Random sampling_random() const { return Random(options.seed).fork(0); }
  SearchPlan search(std::size_t clusters, std::size_t samples, std::size_t bands) const {
    return plan_search(clusters, options.seed, options.restarts, on_sample, samples, bands);
  }
};

/// `positions` counts invalid samples too, so that the plan is known before the data are read.
/// Throws UsageError if the options contradict each other.
FitPlan plan_fit(const FitOptions& options, std::uint64_t positions, std::size_t bands,
                 std::optional<Centers> given_centers = std::nullopt, bool of_pixels = true);

}  // namespace geocluster
