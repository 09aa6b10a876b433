#pragma once

#include <optional>
#include <string>

#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

/// The grid of the map, if it is not that of the finest input.
struct GridOptions {
  std::string like;  ///< A raster whose grid to take.
  bool coarsest = false;
  std::optional<Point> pixel_size;

  std::optional<Window> window;  ///< In the pixels of that grid.
  std::optional<Box> box;
  std::string box_crs;
};

OptionTable declare_options(GridOptions& options);
/// Those that choose a part.
OptionTable declare_window_options(GridOptions& options);

}  // namespace geocluster
