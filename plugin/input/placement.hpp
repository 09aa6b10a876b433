#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

/// The pixel of a raster under the centre of each pixel of a window of the map.
struct Lookup {
  static constexpr int kOutside = -1;

  /// One for each column and each row of the window or, if `per_pixel`, both for each pixel.
  std::vector<int> columns;
  std::vector<int> rows;
  bool per_pixel = false;
  Window reach;  ///< Of the raster. It has no pixels if the window lies outside.
};

/// How a raster lies on the map. What a map pixel finds never depends on the window that it is
/// asked for in, as it can with GDAL's own resampling. Thread-safe.
class Placement {
 public:
  Placement() = default;
  /// The map is `window` of `whole`. Throws an Error that calls the raster `name` if the two grids
  /// cannot be related.
  Placement(const Grid& whole, const Window& window, const Grid& raster, const std::string& name);

  /// Whether the raster's rows and columns run along the map's.
  bool is_parallel() const { return warp_ == nullptr; }
  /// Whether its pixels are also the map's, but for a shift.
  bool is_shifted_copy() const { return is_parallel() && scale_.x == 1 && scale_.y == 1; }
  /// Its pixels across one pixel of the map, and down.
  Point step() const { return step_; }
  /// Only if is_parallel(). They may lie outside the raster.
  double column_at(int x) const;
  double row_at(int y) const;

  /// The box, in the map's pixels, around the part that the raster covers.
  const Box& footprint() const { return footprint_; }
  Lookup look_up(const Window& window) const;

 private:
  class Warp;

  void relate(const Grid& whole, const Grid& raster, const std::string& name);
  Box measure_footprint() const;
  Point measure_step() const;
  void look_up_warped(const Window& window, Lookup& lookup) const;

  Window map_;
  Size raster_;
  /// A position in the raster is scale x the position in the whole grid + offset.
  Point scale_{1, 1};
  Point offset_;
  std::shared_ptr<Warp> warp_;
  // Kept, since under a warp they take thousands of reprojected points.
  Box footprint_;
  Point step_{1, 1};
};

}  // namespace geocluster
