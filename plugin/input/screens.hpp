#pragma once

// The layers that only rule pixels out.

#include <vector>

#include "geocluster/plugin/input/layer.hpp"

namespace geocluster {

/// From --mask, which is a raster or a vector file. A drawn mask lies on `grid`.
Layer mask_layer(const RasterOptions& options, const Grid& grid, Notes& notes);

/// One for each SCL or QA_PIXEL band. Throws if there is none.
std::vector<Layer> cloud_layers(const Catalog& catalog);

}  // namespace geocluster
