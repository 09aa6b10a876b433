#pragma once

#include <functional>
#include <optional>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/input/image.hpp"
#include "geocluster/plugin/regions/region.hpp"

namespace geocluster {

/// What to find out about each region, besides its size.
struct SweepPlan {
  const Image* image = nullptr;  ///< On the map's grid, for the moments.
  bool outlines = false;
  std::optional<double> tolerance{};  ///< To simplify the outlines by, in pixels.
};

/// Shows `take` each region of a map as soon as it has ended, one at a time and in a fixed order.
/// Only the regions that reach the current row are held.
void for_each_region(const Image& map, const SweepPlan& plan,
                     const std::function<void(Region&)>& take, const Progress& progress);

}  // namespace geocluster
