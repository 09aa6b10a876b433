#include "geocluster/plugin/gdal/pixel_areas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace geocluster {
namespace {

constexpr double kToleratedDistortion = 0.01;
constexpr std::size_t kProbedCells = 8;
constexpr std::size_t kLatticeCells = 128;

/// A grid in longitude and latitude.
struct Graticule {
  GeoTransform radians;
  double semi_major;
  double eccentricity;

  double operator()(Point pixel) const {
    // The area from the equator to a latitude, per radian of longitude (Snyder, 1987, eq. 3-12).
    const auto zone = [&](double latitude) {
      const double sine =
          std::sin(std::clamp(latitude, -std::numbers::pi / 2, std::numbers::pi / 2));
      const double e = eccentricity;
      const double series =
          sine / (1 - e * e * sine * sine) + (e > 0 ? std::atanh(e * sine) / e : sine);
      return semi_major * semi_major * (1 - e * e) * series / 2;
    };
    const double latitude = radians[3] + pixel.x * radians[4] + pixel.y * radians[5];
    const double span = std::hypot(radians[4], radians[5]);
    return (zone(latitude + span / 2) - zone(latitude - span / 2)) *
           std::abs(determinant(radians)) / span;
  }
};

/// Measures how much ground a unit of a projection's area stands for.
class Distortion {
 public:
  explicit Distortion(const OGRSpatialReference& crs)
      : meters_(crs.GetLinearUnits()),
        radians_(crs.GetAngularUnits()),
        semi_major_(crs.GetSemiMajor()),
        e2_(crs.GetSquaredEccentricity()) {
    OGRSpatialReference globe;
    globe.CopyGeogCSFrom(&crs);
    globe.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    to_globe_.reset(OGRCreateCoordinateTransformation(&crs, &globe));
  }

  /// 1 where the projection has no ground.
  double at(Point place) const {
    constexpr double kStepMeters = 10;
    const double step = kStepMeters / meters_;
    const Vector origin = in_space(place);
    Vector a = in_space({place.x + step, place.y});
    Vector b = in_space({place.x, place.y + step});
    for (std::size_t i = 0; i < origin.size(); ++i) {
      a.at(i) -= origin.at(i);
      b.at(i) -= origin.at(i);
    }
    const double area =
        std::hypot(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]);
    return std::isfinite(area) ? area / (kStepMeters * kStepMeters) : 1;
  }

 private:
  /// In metres from the centre of the ellipsoid, where poles and the antimeridian are nothing
  /// special.
  using Vector = std::array<double, 3>;

  Vector in_space(Point place) const {
    if (!to_globe_ || to_globe_->Transform(1, &place.x, &place.y) == FALSE) return {NAN, NAN, NAN};
    const double longitude = place.x * radians_;
    const double latitude = place.y * radians_;
    const double normal = semi_major_ / std::sqrt(1 - e2_ * std::pow(std::sin(latitude), 2));
    return {normal * std::cos(latitude) * std::cos(longitude),
            normal * std::cos(latitude) * std::sin(longitude),
            normal * (1 - e2_) * std::sin(latitude)};
  }

  double meters_;
  double radians_;
  double semi_major_;
  double e2_;  ///< The square of the eccentricity.
  Reprojection to_globe_;
};

/// Distortions at evenly spaced points of a grid, and between them.
struct Lattice {
  Lattice(const Distortion& distortion, const Grid& grid, std::size_t count)
      : cells(count),
        cell{grid.size.width / static_cast<double>(count),
             grid.size.height / static_cast<double>(count)} {
    for (std::size_t row = 0; row <= cells; ++row) {
      for (std::size_t column = 0; column <= cells; ++column) {
        values.push_back(distortion.at(grid.to_ground(
            {static_cast<double>(column) * cell.x, static_cast<double>(row) * cell.y})));
      }
    }
  }

  double at(Point pixel) const {
    Point whole;
    const Point part{std::modf(pixel.x / cell.x, &whole.x), std::modf(pixel.y / cell.y, &whole.y)};
    const std::size_t upper =
        static_cast<std::size_t>(whole.y) * (cells + 1) + static_cast<std::size_t>(whole.x);
    const auto along = [&](std::size_t i) { return std::lerp(values[i], values[i + 1], part.x); };
    return std::lerp(along(upper), along(upper + cells + 1), part.y);
  }

  std::size_t cells;
  Point cell;
  std::vector<double> values;
};

}  // namespace

PixelAreas::PixelAreas(const Grid& grid) {
  // A missing geotransform gives pixels no area, as a degenerate one does.
  GeoTransform transform = grid.transform.value_or(GeoTransform{});
  if (grid.crs.empty() || !std::isnormal(determinant(transform))) return;
  const GdalErrors ignored("");
  const OGRSpatialReference crs = parse_crs(grid.crs);
  const double per_quantum = static_cast<double>(grid.size.pixels()) * 0x1p-62;
  if (crs.IsGeographic() != FALSE) {
    for (double& term : transform) term *= crs.GetAngularUnits();
    const double radius = crs.GetSemiMajor();
    area_at_ = Graticule{transform, radius, crs.GetEccentricity()};
    quantum_ = radius * radius * std::abs(determinant(transform)) * per_quantum;
    for (int row = 0; row < grid.size.height && transform[4] == 0; ++row) {
      rows_.push_back(measure(0, row, 1));
    }
    return;
  }

  const double on_plane =
      std::abs(determinant(transform)) * crs.GetLinearUnits() * crs.GetLinearUnits();
  quantum_ = on_plane;
  // A zone of UTM is well within the tolerance, and probing takes milliseconds.
  if (crs.IsProjected() == FALSE || crs.GetUTMZone() != 0) return;
  const Distortion distortion(crs);
  const auto is_slight = [](double value) { return std::abs(value - 1) <= kToleratedDistortion; };
  if (std::ranges::all_of(Lattice(distortion, grid, kProbedCells).values, is_slight)) return;
  const Lattice lattice(distortion, grid, kLatticeCells);
  area_at_ = [=](Point pixel) { return on_plane * lattice.at(pixel); };
  quantum_ = on_plane * std::ranges::max(lattice.values) * per_quantum;
}

std::uint64_t PixelAreas::measure(int column, int row, int count) const {
  std::uint64_t sum = 0;
  for (int x = column; x < column + count; ++x) {
    sum += static_cast<std::uint64_t>(std::llround(area_at_({x + 0.5, row + 0.5}) / quantum_));
  }
  return sum;
}

}  // namespace geocluster
