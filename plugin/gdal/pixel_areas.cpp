#include "geocluster/plugin/gdal/pixel_areas.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace geocluster {

double PixelAreas::Graticule::pixel_area(int column, int row) const {
  // The area from the equator to a latitude, per radian of longitude (Snyder, 1987, eq. 3-12).
  const auto zone = [&](double latitude) {
    const double sine = std::sin(std::clamp(latitude, -std::numbers::pi / 2, std::numbers::pi / 2));
    const double e = eccentricity;
    const double series =
        sine / (1 - e * e * sine * sine) + (e > 0 ? std::atanh(e * sine) / e : sine);
    return semi_major * semi_major * (1 - e * e) * series / 2;
  };
  const double latitude = radians[3] + (column + 0.5) * radians[4] + (row + 0.5) * radians[5];
  const double span = std::hypot(radians[4], radians[5]);
  return (zone(latitude + span / 2) - zone(latitude - span / 2)) * std::abs(determinant(radians)) /
         span;
}

PixelAreas::PixelAreas(const Grid& grid) {
  // A missing geotransform gives pixels no area, as a degenerate one does.
  GeoTransform transform = grid.transform.value_or(GeoTransform{});
  if (grid.crs.empty() || !std::isnormal(determinant(transform))) return;
  const GdalErrors ignored("");
  const OGRSpatialReference crs = parse_crs(grid.crs);
  if (crs.IsGeographic() == FALSE) {
    quantum_ = std::abs(determinant(transform)) * crs.GetLinearUnits() * crs.GetLinearUnits();
    return;
  }
  for (double& term : transform) term *= crs.GetAngularUnits();
  const double radius = crs.GetSemiMajor();
  const Graticule graticule{transform, radius, crs.GetEccentricity()};
  const double about_the_most =
      radius * radius * std::abs(determinant(transform)) * static_cast<double>(grid.size.pixels());
  quantum_ = about_the_most * 0x1p-62;
  if (transform[4] != 0) {
    rotated_ = graticule;
    return;
  }
  for (int row = 0; row < grid.size.height; ++row) rows_.push_back(measure(graticule, 0, row, 1));
}

std::uint64_t PixelAreas::measure(const Graticule& graticule, int column, int row,
                                  int count) const {
  std::uint64_t sum = 0;
  for (int x = column; x < column + count; ++x) {
    sum += static_cast<std::uint64_t>(std::llround(graticule.pixel_area(x, row) / quantum_));
  }
  return sum;
}

}  // namespace geocluster
