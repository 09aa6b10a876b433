#pragma once

#include "geocluster/plugin/input/raster_layout.hpp"

namespace geocluster {

/// Sets the layout's tiling, and the chunks of each layer whose blocks it cuts through, so that no
/// block need be decoded twice. What GDAL resamples in a virtual raster can depend on the window,
/// so the memory budget has no say.
void plan_windows(RasterLayout& layout);

}  // namespace geocluster
