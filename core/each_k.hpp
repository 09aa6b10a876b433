#pragma once

#include <vector>

#include "geocluster/core/fit_plan.hpp"

namespace geocluster {

/// A k-means clustering of a sample, for one of several k.
struct FitOfK {
  Centers centers;
  /// It has under a third of the error of one cluster fewer. Halving a normal distribution leaves
  /// more than that, so the last cluster to be added is a distinct one.
  bool distinct = false;
  /// Its error is near that of rounding to integers, so its clusters are mere levels.
  bool finer_than_values = false;
};

/// One for each k in `range` for which `sample` has enough distinct values. `space` describes it.
std::vector<FitOfK> fit_each_k(const FitPlan& plan, ClassRange range, std::size_t most_restarts,
                               const SampleSpace& space, const SampleView& sample,
                               const FutureDevice& device, const Progress& progress = {});

}  // namespace geocluster
