#include "geocluster/plugin/gdal/grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr GeoTransform kIdentity{0, 1, 0, 0, 0, 1};

/// A projected grid may hold longitudes too, as a variable beside its own axes.
bool has_axis_in_degrees(GDALDataset& dataset, const Box& bounds) {
  return std::max(-bounds.low.x, bounds.high.x) < 370 &&
         std::max(-bounds.low.y, bounds.high.y) < 100 &&
         CSLPartialFindString(dataset.GetMetadata(), "#units=degrees_east") >= 0;
}

}  // namespace

void Box::include(Point point) {
  low = {std::min(low.x, point.x), std::min(low.y, point.y)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y)};
}

Box Box::nothing() {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  return {{kFar, kFar}, {-kFar, -kFar}};
}

Point Grid::to_ground(Point pixel) const {
  const GeoTransform t = transform.value_or(kIdentity);
  return {t[0] + pixel.x * t[1] + pixel.y * t[2], t[3] + pixel.x * t[4] + pixel.y * t[5]};
}

Point Grid::to_pixel(Point ground) const {
  const GeoTransform t = transform.value_or(kIdentity);
  const Point d{ground.x - t[0], ground.y - t[3]};
  return {(d.x * t[5] - d.y * t[2]) / determinant(t), (d.y * t[1] - d.x * t[4]) / determinant(t)};
}

Box Grid::bounds() const {
  Box box = Box::nothing();
  for (const int x : {0, size.width}) {
    for (const int y : {0, size.height}) box.include(to_ground({1.0 * x, 1.0 * y}));
  }
  return box;
}

Grid Grid::cut(const Window& window) const {
  Grid part{window.size, transform, crs};
  if (part.transform) {
    const Point corner = to_ground({1.0 * window.x, 1.0 * window.y});
    (*part.transform)[0] = corner.x;
    (*part.transform)[3] = corner.y;
  }
  return part;
}

Grid grid_of(GDALDataset& dataset) {
  Grid grid{size_of(dataset), geotransform_of(dataset), ""};
  if (grid.transform && !std::isnormal(determinant(*grid.transform))) grid.transform.reset();
  if (const OGRSpatialReference* crs = dataset.GetSpatialRef()) {
    grid.crs = to_wkt(*crs);
  } else if (grid.transform && has_axis_in_degrees(dataset, grid.bounds())) {
    grid.crs = SRS_WKT_WGS84_LAT_LONG;
  }
  return grid;
}

OGRSpatialReference parse_crs(const std::string& wkt) {
  OGRSpatialReference crs(wkt.c_str());
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return crs;
}

OGRSpatialReference crs_named(const std::string& name, const std::string& option) {
  const GdalErrors quiet("");
  OGRSpatialReference crs;
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  if (crs.SetFromUserInput(name.c_str()) == OGRERR_NONE) return crs;
  throw UsageError(option + " " + name + ": not a known coordinate system, such as EPSG:4326");
}

std::string to_wkt(const OGRSpatialReference& crs) {
  constexpr std::array<const char*, 2> kOptions{"FORMAT=WKT2_2018", nullptr};
  char* text = nullptr;
  crs.exportToWkt(&text, kOptions.data());
  const std::unique_ptr<char, decltype(&VSIFree)> owner(text, VSIFree);
  return text != nullptr ? text : "";
}

bool is_geographic(const std::string& wkt) {
  return !wkt.empty() && parse_crs(wkt).IsGeographic() != FALSE;
}

double whole_turn(const std::string& wkt) {
  return is_geographic(wkt)
             ? static_cast<float>(2 * std::numbers::pi / parse_crs(wkt).GetAngularUnits())
             : 0;
}

bool same_crs(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty() || a == b) return true;
  const OGRSpatialReference other = parse_crs(b);
  return parse_crs(a).IsSame(&other) != FALSE;
}

Reprojection reprojection(const OGRSpatialReference& from, const OGRSpatialReference& to,
                          const std::string& file) {
  const GdalErrors errors("cannot relate the coordinate system of " + file + " to the map's");
  Reprojection transformation(OGRCreateCoordinateTransformation(&from, &to));
  if (!transformation) errors.check(false);
  return transformation;
}

std::optional<Box> reproject(const Box& box, OGRCoordinateTransformation& transformation) {
  const GdalErrors ignored("");
  constexpr int kPointsPerEdge = 21;
  Box result;
  const bool done = transformation.TransformBounds(box.low.x, box.low.y, box.high.x, box.high.y,
                                                   &result.low.x, &result.low.y, &result.high.x,
                                                   &result.high.y, kPointsPerEdge) != FALSE;
  const bool finite = std::isfinite(result.low.x + result.low.y + result.high.x + result.high.y);
  return done && finite ? std::optional(result) : std::nullopt;
}

}  // namespace geocluster
