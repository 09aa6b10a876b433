#pragma once

#include "geocluster/plugin/regions/runs.hpp"

namespace geocluster {

/// Gives each pixel of `rows` from `top` the commonest value within `radius` rows and columns. On a
/// tie it keeps its own if that is among them, and else takes the least. Nodata has no vote, and
/// stays. `around` holds those rows and all that are within reach.
Runs filter_by_majority(const Runs& around, int top, int rows, int radius);

}  // namespace geocluster
