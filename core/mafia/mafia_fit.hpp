#pragma once

#include "geocluster/core/fit.hpp"

namespace geocluster::mafia {

/// Throws Error if the paper's grid needs more work or memory than it may take.
Fit fit_mafia(const FitPlan& plan, const FitData& data, const Progress& progress);

}  // namespace geocluster::mafia
