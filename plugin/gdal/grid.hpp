#pragma once

#include <ogr_spatialref.h>

#include <memory>
#include <optional>
#include <string>

#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  Point low;
  Point high;

  bool overlaps(const Box& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y &&
           other.low.y < high.y;
  }
  /// Grows to hold `point`.
  void include(Point point);
  static Box nothing();
  static Box of(Size size) { return {{0, 0}, {1.0 * size.width, 1.0 * size.height}}; }
};

/// The area of a pixel. It is negative if north is up.
inline double determinant(const GeoTransform& t) { return t[1] * t[5] - t[2] * t[4]; }

/// Where a raster's pixels lie.
struct Grid {
  Size size;
  std::optional<GeoTransform> transform;
  std::string crs;  ///< WKT, or empty.

  /// Without a geotransform, both of these change nothing.
  Point to_ground(Point pixel) const;
  Point to_pixel(Point ground) const;
  Box bounds() const;
  /// The grid of a part.
  Grid cut(const Window& window) const;
};

/// A netCDF grid in degrees that names no system is taken as WGS 84.
Grid grid_of(GDALDataset& dataset);

/// With longitude or easting first, as rasters have it.
OGRSpatialReference parse_crs(const std::string& wkt);
/// The same from any form that GDAL takes. Throws a UsageError that blames `option`.
OGRSpatialReference crs_named(const std::string& name, const std::string& option);
std::string to_wkt(const OGRSpatialReference& crs);
bool is_geographic(const std::string& wkt);
/// 360 for degrees, 400 for grads, and 0 unless it is geographic.
double whole_turn(const std::string& wkt);
/// An unknown system counts as the same.
bool same_crs(const std::string& a, const std::string& b);

using Reprojection = std::unique_ptr<OGRCoordinateTransformation>;

/// For use by one thread. Messages blame `file`. Throws Error.
Reprojection reprojection(const OGRSpatialReference& from, const OGRSpatialReference& to,
                          const std::string& file);
/// If the result spans the antimeridian, its low x is above its high x.
std::optional<Box> reproject(const Box& box, OGRCoordinateTransformation& transformation);

}  // namespace geocluster
