#pragma once

#include <ogr_geometry.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

/// Throws Error if geometries in `crs` cannot be put on `grid`, and notes it if only one of the two
/// has a coordinate system. `what` is such as "the mask farms.shp".
void require_placeable(const std::string& what, const std::string& crs, const Grid& grid,
                       Notes& notes);

/// Labelled polygons, on the pixels of a grid.
class AreaMask {
 public:
  using Label = std::uint16_t;
  /// The geometry may be null.
  using Visit = std::function<void(const OGRGeometry*, Label)>;
  struct Source {
    std::string what;
    std::string crs;  ///< WKT, or empty.
    std::function<void(const Visit&)> for_each;
  };
  /// Which label a pixel gets where polygons overlap.
  enum class Winner : std::uint8_t { kLeast, kGreatest };

  /// Throws unless a polygon reaches the grid.
  AreaMask(const Source& source, const Grid& grid, Notes& notes);
  /// Each has the label 1. `layer` may be empty if the dataset has only one.
  AreaMask(GDALDataset& dataset, const std::string& layer, const Grid& grid, Notes& notes);

  /// For each pixel, the label of a polygon that its centre lies in, or else 0. Thread-safe.
  std::vector<Label> burn(const Window& window, Winner winner = Winner::kGreatest) const;

 private:
  void add(const OGRPolygon& polygon, Label label, const Grid& grid, double shift);

  struct Polygon {
    std::unique_ptr<OGRPolygon> shape;
    Box bounds;
    Label label = 0;
  };
  std::vector<Polygon> polygons_;  ///< In order of label.
};

}  // namespace geocluster
