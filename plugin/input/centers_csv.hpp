#pragma once

#include <string>
#include <vector>

#include "geocluster/core/centers.hpp"
#include "geocluster/core/scaling.hpp"

namespace geocluster {

/// Reads one centre per row, in input units, and returns them in stored units. Fields are split
/// by commas, semicolons, tabs or spaces; with semicolons or tabs, decimal commas are understood.
Centers read_centers_csv(const std::string& path, const std::vector<BandUnits>& units);

}  // namespace geocluster
