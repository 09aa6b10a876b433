#pragma once

#include "geocluster/plugin/input/raster_layout.hpp"

namespace geocluster {

/// Gives each layer its Placement on the layout's grid. Throws unless the layers that a pixel needs
/// have a part of the map in common.
void place_layers(RasterLayout& layout, Notes& notes);

}  // namespace geocluster
