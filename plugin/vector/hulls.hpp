#pragma once

#include <vector>

#include "geocluster/plugin/gdal/geometry.hpp"

namespace geocluster {

/// The convex hull of a cluster's features, in their own coordinates.
class Hull {
 public:
  /// Longitudes repeat after a `turn`, and are taken around the `meridian`. A plane's turn is 0.
  Hull(double turn, double meridian) : turn_(turn), meridian_(meridian) {}

  void add(const OGRGeometry& geometry);

  /// A multipolygon, cut at the antimeridian. One or two points give a sliver. Null if there are
  /// none.
  Geometry shape() const;

 private:
  void add(Point point);
  Geometry hull() const;

  double turn_;
  double meridian_;
  std::vector<Point> corners_;
  std::size_t corners_of_hull_ = 0;
  bool starts_at_zero_ = false;  ///< Longitudes run from 0 to a whole turn.
};

}  // namespace geocluster
