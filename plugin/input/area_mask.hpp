#pragma once

#include <ogr_geometry.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

/// The polygons of a vector layer, on the pixels of a grid.
class AreaMask {
 public:
  /// `layer` may be empty if the dataset has only one. Throws unless a polygon reaches the grid.
  AreaMask(GDALDataset& dataset, const std::string& layer, const Grid& grid, Notes& notes);

  /// 1 for each pixel whose centre lies in a polygon, and otherwise 0. Thread-safe.
  std::vector<std::uint8_t> burn(const Window& window) const;

 private:
  void add(const OGRPolygon& polygon, const Grid& grid, double shift);

  struct Polygon {
    std::unique_ptr<OGRPolygon> shape;
    Box bounds;
  };
  std::vector<Polygon> polygons_;
};

}  // namespace geocluster
