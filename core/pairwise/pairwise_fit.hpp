#pragma once

#include "geocluster/core/fit.hpp"

namespace geocluster {

/// Fits k-medoids or affinity propagation. `fit.k` is the wanted count, or 0.
void fit_pairwise(const FitPlan& plan, const FitData& data, Fit& fit, const Progress& progress);

}  // namespace geocluster
