#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/input/catalog.hpp"
#include "geocluster/plugin/input/grid_options.hpp"

namespace geocluster {

/// The pixels of the map: a window, which may reach past the edges, of a whole grid.
struct MapGrid {
  Grid whole;
  Window window;
  /// The raster that has the rest of the georeferencing, such as control points.
  std::string reference;
  std::vector<std::string> open_options;
  bool resampled = false;  ///< Its pixels are not those of `whole`.

  Size size() const { return window.size; }
  Grid own() const { return whole.cut(window); }

  /// Gives `map` the geotransform, coordinate system, control points, RPCs and geolocation arrays.
  void georeference(GDALDataset& map) const;
};

/// `candidates` are the rasters whose grid it may take.
MapGrid choose_grid(const std::vector<const InputRaster*>& candidates, const GridOptions& options);

}  // namespace geocluster
