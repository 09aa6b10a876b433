#pragma once

#include "geocluster/core/fit.hpp"

namespace geocluster::mafia {

/// Throws Error if the paper's grid needs more work or memory than it may take.
Fit fit_mafia(const FitPlan& plan, const FitData& data, const Progress& progress);

/// The memory that it needs, apart from FitData::spare_bytes.
std::size_t least_bytes(const MafiaOptions& options, std::size_t bands);
/// The most of those that it could need.
std::size_t more_bytes(const MafiaOptions& options);

}  // namespace geocluster::mafia
