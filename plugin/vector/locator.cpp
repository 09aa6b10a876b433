#include "geocluster/plugin/vector/locator.hpp"

#include <fmt/format.h>
#include <geodesic.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

/// `projection` on that ellipsoid, with no datum, so that nothing is shifted on the way to it.
OGRSpatialReference on_ellipsoid(const char* projection, double major, double minor) {
  return crs_named(fmt::format("+proj={} +a={} +b={}", projection, major, minor), "");
}

}  // namespace

Location location_for(const std::string& crs, bool wants_sphere) {
  if (!wants_sphere && !is_geographic(crs)) return {LocationKind::kPlane, crs};
  const GdalErrors quiet("");
  const std::unique_ptr<OGRSpatialReference> geographic(crs.empty() ? nullptr
                                                                    : parse_crs(crs).CloneGeogCS());
  if (!geographic || geographic->IsEmpty()) {
    throw Error("--metric great-circle needs to know where on Earth the features are; pass --crs");
  }
  return {LocationKind::kSphere, to_wkt(*geographic)};
}

bool is_within_degrees(Point point) {
  return point.x >= -180 && point.x <= 360 && std::abs(point.y) <= 90;
}

bool look_like_degrees(std::span<const Point> points) {
  const auto is_whole = [](Point point) {
    return point.x == std::trunc(point.x) && point.y == std::trunc(point.y);
  };
  if (!std::ranges::all_of(points, is_within_degrees) || std::ranges::all_of(points, is_whole)) {
    return false;
  }
  Box box = Box::nothing();
  for (const Point point : points) box.include(point);
  // Made-up coordinates start near 0. Real ones lie in a patch far from it, or go round the world.
  const double gap =
      std::hypot(std::clamp(0.0, box.low.x, box.high.x), std::clamp(0.0, box.low.y, box.high.y));
  const double width = box.high.x - box.low.x;
  return 2 * gap > std::hypot(width, box.high.y - box.low.y) || (width > 180 && box.low.y < 0);
}

Locator::Locator(const Location& location, const std::string& layer_crs, std::string file)
    : kind_(location.kind), file_(std::move(file)) {
  if (kind_ == LocationKind::kPlane && same_crs(location.crs, layer_crs)) return;
  const OGRSpatialReference layer = parse_crs(layer_crs.empty() ? location.crs : layer_crs);
  OGRSpatialReference surface = parse_crs(location.crs);
  if (kind_ == LocationKind::kSphere) {
    std::tie(major_, minor_) = std::pair(surface.GetSemiMajor(), surface.GetSemiMinor());
    surface = on_ellipsoid("longlat", major_, minor_);
    const OGRSpatialReference space = on_ellipsoid("geocent", major_, minor_);
    to_space_ = reprojection(surface, space, file_);
    from_space_ = reprojection(space, surface, file_);
  }
  to_surface_ = reprojection(layer, surface, file_);
  from_surface_ = reprojection(surface, layer, file_);
}

std::vector<ModelBand> Locator::bands() const {
  if (kind_ == LocationKind::kPlane) return {{0, "x", "", {}}, {0, "y", "", {}}};
  const BandUnits metres{.scale = (2 * major_ + minor_) / 3};
  return {{0, "geocentric x", "", metres},
          {0, "geocentric y", "", metres},
          {0, "geocentric z", "", metres}};
}

Locator::Columns Locator::transformed(std::span<const Point> points,
                                      const Reprojection& transformation) const {
  Columns columns(3, std::vector<double>(points.size()));
  std::ranges::transform(points, columns[0].begin(), &Point::x);
  std::ranges::transform(points, columns[1].begin(), &Point::y);
  transform(columns, transformation);
  return columns;
}

void Locator::transform(Columns& columns, const Reprojection& transformation) const {
  if (!transformation || columns[0].empty()) return;
  const GdalErrors quiet("");
  std::vector<int> succeeded(columns[0].size());
  const Columns before(columns.begin(), columns.begin() + 2);
  transformation->Transform(static_cast<int>(succeeded.size()), columns[0].data(),
                            columns[1].data(), columns[2].data(), succeeded.data());
  const auto failed =
      static_cast<std::size_t>(std::ranges::find(succeeded, FALSE) - succeeded.begin());
  if (failed == succeeded.size()) return;
  throw Error(
      fmt::format("{} has a point at {}, {}, which its coordinate system does not allow; if x and "
                  "y are swapped, "
                  "correct that, or if the system is wrong, pass --crs",
                  file_, before[0][failed], before[1][failed]));
}

std::vector<std::vector<double>> Locator::to_bands(std::span<const Point> points) const {
  Columns columns = transformed(points, to_surface_);
  if (kind_ == LocationKind::kPlane) {
    columns.pop_back();
    return columns;
  }
  // Or one place would have two sets of coordinates.
  for (std::size_t i = 0; i < points.size(); ++i) {
    double& longitude = columns[0][i];
    longitude =
        std::abs(columns[1][i]) == 90 ? 0 : longitude - 360 * std::floor((longitude + 180) / 360);
  }
  transform(columns, to_space_);
  for (std::size_t i = 0; i < points.size(); ++i) {
    double squared = 0;
    for (const std::vector<double>& column : columns) squared += column[i] * column[i];
    for (std::vector<double>& column : columns) column[i] /= std::sqrt(squared);
  }
  return columns;
}

Point Locator::to_layer(std::span<const double> center) const {
  Columns columns{{center[0]}, {center[1]}, {0}};
  if (kind_ == LocationKind::kSphere) {
    const double height = std::hypot(center[0] / major_, center[1] / major_, center[2] / minor_);
    // Members that balance around the globe have no direction, and any will do.
    columns = height > 0 ? Columns{{center[0] / height}, {center[1] / height}, {center[2] / height}}
                         : Columns{{major_}, {0}, {0}};
    transform(columns, from_space_);
  }
  transform(columns, from_surface_);
  return {columns[0][0], columns[1][0]};
}

std::vector<double> Locator::geodesics(std::span<const Point> points, std::span<const Label> labels,
                                       std::span<const Point> targets) const {
  geod_geodesic ellipsoid{};
  geod_init(&ellipsoid, major_, 1 - minor_ / major_);
  const Columns from = transformed(points, to_surface_);
  const Columns to = transformed(targets, to_surface_);
  constexpr std::size_t kPerTask = 4096;
  std::vector<double> metres(points.size());
  parallel_each(divide_up(points.size(), kPerTask), [&](std::size_t task) {
    for (std::size_t i = task * kPerTask; i < std::min(points.size(), (task + 1) * kPerTask); ++i) {
      geod_inverse(&ellipsoid, from[1][i], from[0][i], to[1][labels[i]], to[0][labels[i]],
                   &metres[i], nullptr, nullptr);
    }
  });
  return metres;
}

}  // namespace geocluster
