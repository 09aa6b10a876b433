#pragma once

#include <span>
#include <string>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

/// How a layer's places are best compared: on the sphere if it has longitude and latitude, or if
/// `wants_sphere`.
Location location_for(const std::string& crs, bool wants_sphere);

/// Whether coordinates of an unknown system are plainly longitude and latitude.
bool look_like_degrees(std::span<const Point> points);
bool is_within_degrees(Point point);

/// Takes a layer's points to the bands of a Location, and back. It serves one thread.
class Locator {
 public:
  /// An empty `layer_crs` is taken to be the location's. Messages blame `file`.
  Locator(const Location& location, const std::string& layer_crs, std::string file);

  std::vector<ModelBand> bands() const;
  /// As stored values, band after band. Throws Error if one cannot be transformed.
  std::vector<std::vector<double>> to_bands(std::span<const Point> points) const;
  /// The start of `center` is a location, in any unit if it is on the sphere.
  Point to_layer(std::span<const double> center) const;

  /// On the sphere, the metres along the ellipsoid from each of `points` to the target that its
  /// label names.
  std::vector<double> geodesics(std::span<const Point> points, std::span<const Label> labels,
                                std::span<const Point> targets) const;

 private:
  using Columns = std::vector<std::vector<double>>;

  /// Returns x, y and z.
  Columns transformed(std::span<const Point> points, const Reprojection& transformation) const;
  void transform(Columns& columns, const Reprojection& transformation) const;

  LocationKind kind_;
  std::string file_;
  /// To the location's plane, or to degrees on its ellipsoid. Null if that changes nothing.
  Reprojection to_surface_;
  Reprojection from_surface_;
  Reprojection to_space_;
  Reprojection from_space_;
  double major_ = 0;
  double minor_ = 0;
};

}  // namespace geocluster
