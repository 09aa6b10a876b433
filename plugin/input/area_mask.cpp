#include "geocluster/plugin/input/area_mask.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <functional>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/geometry.hpp"

namespace geocluster {
namespace {

OGRLayer& pick_layer(GDALDataset& dataset, const std::string& name) {
  std::vector<OGRLayer*> layers;
  std::vector<std::string> names;
  for (OGRLayer* layer : dataset.GetLayers()) {
    if (layer->GetGeomType() == wkbNone) continue;
    names.emplace_back(layer->GetName());
    if (name.empty() || name == names.back()) layers.push_back(layer);
  }
  if (layers.size() == 1) return *layers.front();
  if (names.empty()) {
    throw Error(fmt::format("the mask {} has no geometries", dataset.GetDescription()));
  }
  throw Error(fmt::format("the mask {} has the layers {}{}; choose one with --mask-layer",
                          dataset.GetDescription(), fmt::join(names, ", "),
                          name.empty() ? "" : ", but not " + name));
}

/// Parts are taken one by one, so that where they overlap they do not cancel.
void for_each_polygon(const OGRGeometry& geometry,
                      const std::function<void(const OGRPolygon&)>& visit) {
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (type == wkbPolygon) visit(*geometry.toPolygon());
  if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) == FALSE) return;
  for (const OGRGeometry* part : *geometry.toGeometryCollection()) for_each_polygon(*part, visit);
}

/// Empty unless only one of the mask and the grid has a coordinate system.
std::string doubt_about(const OGRSpatialReference* crs, const Grid& grid, const std::string& file) {
  if ((crs == nullptr) == grid.crs.empty()) return "";
  return fmt::format("{} has no coordinate system, so the mask was taken as it is",
                     crs == nullptr ? file : "the map");
}

/// Brings polygons to a grid's coordinate system. They are first cut to its surroundings, since a
/// projection can fail far away, and their edges are divided, since it bends them.
class Carrier {
 public:
  Carrier(const OGRSpatialReference& crs, const Grid& grid, const std::string& file)
      : forward_(reprojection(crs, parse_crs(grid.crs), file)) {
    std::optional<Box> box =
        reproject(grid.bounds(), *reprojection(parse_crs(grid.crs), crs, file));
    if (!box) return;
    if (box->low.x > box->high.x) box->high.x += 360;
    const Point size{box->high.x - box->low.x, box->high.y - box->low.y};
    longest_edge_ = std::max(size.x, size.y) / 256;
    const bool degrees = crs.IsGeographic() != FALSE;
    for (const double turn : {-360, 0, 360}) {
      if (turn != 0 && !degrees) continue;
      const Box around{{box->low.x - size.x / 64 + turn, box->low.y - size.y / 64},
                       {box->high.x + size.x / 64 + turn, box->high.y + size.y / 64}};
      surroundings_.push_back(around);
    }
  }

  /// The parts of `geometry` that are near the grid.
  std::vector<Geometry> carry(const OGRGeometry& geometry, const GdalErrors& errors) const {
    std::vector<Geometry> parts;
    if (surroundings_.empty()) parts.emplace_back(geometry.clone());
    for (const Box& box : surroundings_) {
      if (!box.overlaps(bounds_of(geometry))) continue;
      const OGRPolygon frame = rectangle(box);
      const Geometry valid(geometry.MakeValid());
      errors.check(valid != nullptr);
      errors.check(parts.emplace_back(valid->Intersection(&frame)) != nullptr);
      parts.back()->segmentize(longest_edge_);
    }
    for (const Geometry& part : parts) {
      if (part->IsEmpty() == FALSE) errors.check(part->transform(forward_.get()) == OGRERR_NONE);
    }
    return parts;
  }

 private:
  Reprojection forward_;
  std::vector<Box> surroundings_;
  double longest_edge_ = 0;
};

}  // namespace

AreaMask::AreaMask(GDALDataset& dataset, const std::string& layer_name, const Grid& grid,
                   Notes& notes) {
  const std::string file = dataset.GetDescription();
  const GdalErrors errors("cannot read the mask " + file);
  OGRLayer& layer = pick_layer(dataset, layer_name);
  const OGRSpatialReference* crs = layer.GetSpatialRef();
  if (crs != nullptr && !grid.transform) {
    throw Error(
        fmt::format("the mask {} cannot be placed on a raster that has no geotransform; "
                    "georeference that with gdalwarp",
                    file));
  }
  std::optional<Carrier> carrier;
  if (crs != nullptr && !grid.crs.empty() && !same_crs(to_wkt(*crs), grid.crs)) {
    carrier.emplace(*crs, grid, file);
  }
  const bool degrees = is_geographic(grid.crs);
  const auto place = [&](const OGRPolygon& polygon) {
    for (const double turn : {-360, 0, 360}) {
      if (turn == 0 || degrees) add(polygon, grid, turn);
    }
  };
  bool has_area = false;
  const auto carry = [&](const OGRPolygon& polygon) {
    has_area = true;
    if (carrier) {
      for (const Geometry& part : carrier->carry(polygon, errors)) for_each_polygon(*part, place);
    } else {
      place(polygon);
    }
  };

  for (const auto& feature : layer) {
    if (feature->GetGeometryRef() == nullptr) continue;
    const Geometry linear(feature->GetGeometryRef()->getLinearGeometry());
    linear->closeRings();
    for_each_polygon(*linear, carry);
  }
  errors.check();
  if (!has_area) {
    throw Error(fmt::format("the mask {} has no polygons; lines and points have no area", file));
  }
  const std::string doubt = doubt_about(crs, grid, file);
  if (!doubt.empty()) notes.push_back(doubt);
  if (polygons_.empty()) {
    throw Error(fmt::format("the mask {} does not overlap the map{}{}", file,
                            doubt.empty() ? "" : "; ", doubt));
  }
}

void AreaMask::add(const OGRPolygon& polygon, const Grid& grid, double shift) {
  std::unique_ptr<OGRPolygon> shape(polygon.clone());
  for (OGRLinearRing* ring : *shape) {
    for (int i = 0; i < ring->getNumPoints(); ++i) {
      const Point pixel = grid.to_pixel({ring->getX(i) + shift, ring->getY(i)});
      // GDAL takes positions as integers.
      const auto near = [](double v) { return std::clamp<double>(v, -kLongestSide, kLongestSide); };
      ring->setPoint(i, near(pixel.x), near(pixel.y));
    }
  }
  const Box bounds = bounds_of(*shape);
  if (bounds.overlaps(Box::of(grid.size))) {
    polygons_.push_back({std::move(shape), bounds});
  }
}

std::vector<std::uint8_t> AreaMask::burn(const Window& window) const {
  const auto [width, height] = window.size;
  const Box box{{1.0 * window.x, 1.0 * window.y},
                {1.0 * window.x + width, 1.0 * window.y + height}};
  std::vector<OGRGeometryH> shapes;
  for (const Polygon& polygon : polygons_) {
    if (polygon.bounds.overlaps(box)) shapes.push_back(OGRGeometry::ToHandle(polygon.shape.get()));
  }
  if (shapes.empty()) return std::vector<std::uint8_t>(window.size.pixels());

  const GdalErrors errors("cannot draw the mask");
  const Dataset canvas(GetGDALDriverManager()->GetDriverByName("MEM")->Create("", width, height, 1,
                                                                              GDT_Byte, nullptr));
  errors.check(canvas != nullptr);
  GeoTransform corner{box.low.x, 1, 0, box.low.y, 0, 1};
  canvas->SetGeoTransform(corner.data());
  const int band = 1;
  const std::vector<double> ones(shapes.size(), 1);
  // Left to itself, GDAL draws as many rows at once as its block cache holds.
  const CPLStringList options = to_gdal({fmt::format("CHUNKYSIZE={}", height), "OPTIM=RASTER"});
  errors.check(GDALRasterizeGeometries(GDALDataset::ToHandle(canvas.get()), 1, &band,
                                       static_cast<int>(shapes.size()), shapes.data(), nullptr,
                                       nullptr, ones.data(), options.List(), nullptr, nullptr));
  return read_window<std::uint8_t>(*canvas->GetRasterBand(1), {0, 0, window.size}, errors);
}

}  // namespace geocluster
