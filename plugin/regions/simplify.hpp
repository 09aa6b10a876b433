#pragma once

#include <vector>

#include "geocluster/plugin/gdal/tiling.hpp"
#include "geocluster/plugin/regions/region.hpp"
#include "geocluster/plugin/regions/runs.hpp"

namespace geocluster {

/// The corners, in order, that stay when the borders within a `strip` are simplified by Douglas and
/// Peucker's method. Each arc between two junctions is done once, for the regions on both sides, so
/// no gap or overlap can arise. No arc moves by more than `tolerance` pixels, or across another.
/// `around` holds the strip and the rows next to it.
std::vector<Corner> simplify_borders(const Runs& around, const Window& strip, double tolerance);

}  // namespace geocluster
