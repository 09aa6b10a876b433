#pragma once

#include <optional>
#include <vector>

#include "geocluster/plugin/gdal/geometry.hpp"

namespace geocluster {

/// The convex hull of a cluster's features, in their own coordinates.
class Hull {
 public:
  /// For longitude and latitude, give the `meridian` around which the features lie.
  explicit Hull(std::optional<double> meridian) : meridian_(meridian) {}

  void add(const OGRGeometry& geometry);

  /// A multipolygon, cut at the antimeridian. One or two points give a sliver. Null if there are
  /// none.
  Geometry shape() const;

 private:
  void add(Point point);
  Geometry hull() const;

  std::optional<double> meridian_;
  std::vector<Point> corners_;
  std::size_t corners_of_hull_ = 0;
  bool passes_180_ = false;  ///< Longitudes run from 0 to 360.
};

}  // namespace geocluster
