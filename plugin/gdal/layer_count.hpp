#pragma once

#include <cstddef>
#include <string>

namespace geocluster {

/// What replacing a file such as a GeoPackage would lose. QGIS's table of styles is not counted.
struct LayerCount {
  int vectors = 0;
  std::size_t rasters = 0;
};

/// None, if GDAL cannot open it.
LayerCount count_layers(const std::string& file);

}  // namespace geocluster
