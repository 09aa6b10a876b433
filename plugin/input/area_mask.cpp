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

/// Empty unless only one of the two has a coordinate system.
std::string doubt_about(const std::string& what, const std::string& crs, const Grid& grid) {
  if (crs.empty() == grid.crs.empty()) return "";
  return crs.empty() ? what + " has no coordinate system, so it was taken as it is"
                     : "the map has no coordinate system, so " + what + " was taken as it is";
}

AreaMask::Source source_of(GDALDataset& dataset, const std::string& layer_name) {
  OGRLayer& layer = pick_layer(dataset, layer_name);
  const OGRSpatialReference* crs = layer.GetSpatialRef();
  return {std::string("the mask ") + dataset.GetDescription(), crs != nullptr ? to_wkt(*crs) : "",
          [&layer](const AreaMask::Visit& visit) {
            for (const auto& feature : layer) visit(feature->GetGeometryRef(), 1);
          }};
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

void require_placeable(const std::string& what, const std::string& crs, const Grid& grid,
                       Notes& notes) {
  if (!crs.empty() && !grid.transform) {
    throw Error(what +
                " cannot be placed on a raster that has no geotransform; georeference that with "
                "gdalwarp");
  }
  if (const std::string doubt = doubt_about(what, crs, grid); !doubt.empty()) {
    notes.push_back(doubt);
  }
}

AreaMask::AreaMask(GDALDataset& dataset, const std::string& layer, const Grid& grid, Notes& notes)
    : AreaMask(source_of(dataset, layer), grid, notes) {}

AreaMask::AreaMask(const Source& source, const Grid& grid, Notes& notes) {
  const GdalErrors errors("cannot read " + source.what);
  require_placeable(source.what, source.crs, grid, notes);
  std::optional<Carrier> carrier;
  if (!same_crs(source.crs, grid.crs)) carrier.emplace(parse_crs(source.crs), grid, source.what);
  const bool degrees = is_geographic(grid.crs);
  Label label = 0;
  const auto place = [&](const OGRPolygon& polygon) {
    for (const double turn : {-360, 0, 360}) {
      if (turn == 0 || degrees) add(polygon, label, grid, turn);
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

  source.for_each([&](const OGRGeometry* geometry, Label own) {
    if (geometry == nullptr) return;
    label = own;
    const Geometry linear(geometry->getLinearGeometry());
    linear->closeRings();
    for_each_polygon(*linear, carry);
  });
  errors.check();
  if (!has_area) throw Error(source.what + " has no polygons; lines and points have no area");
  if (polygons_.empty()) {
    const std::string doubt = doubt_about(source.what, source.crs, grid);
    throw Error(fmt::format("{} does not overlap the map{}{}", source.what,
                            doubt.empty() ? "" : "; ", doubt));
  }
  std::ranges::sort(polygons_, {}, &Polygon::label);
}

void AreaMask::add(const OGRPolygon& polygon, Label label, const Grid& grid, double shift) {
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
    polygons_.push_back({std::move(shape), bounds, label});
  }
}

std::vector<AreaMask::Label> AreaMask::burn(const Window& window, Winner winner) const {
  const auto [width, height] = window.size;
  const Box box{{1.0 * window.x, 1.0 * window.y},
                {1.0 * window.x + width, 1.0 * window.y + height}};
  std::vector<OGRGeometryH> shapes;
  std::vector<double> labels;
  for (const Polygon& polygon : polygons_) {
    if (!polygon.bounds.overlaps(box)) continue;
    shapes.push_back(OGRGeometry::ToHandle(polygon.shape.get()));
    labels.push_back(polygon.label);
  }
  if (shapes.empty()) return std::vector<Label>(window.size.pixels());
  if (winner == Winner::kLeast) {
    std::ranges::reverse(shapes);
    std::ranges::reverse(labels);
  }

  const GdalErrors errors("cannot draw polygons");
  const Dataset canvas(GetGDALDriverManager()->GetDriverByName("MEM")->Create("", width, height, 1,
                                                                              GDT_UInt16, nullptr));
  errors.check(canvas != nullptr);
  GeoTransform corner{box.low.x, 1, 0, box.low.y, 0, 1};
  canvas->SetGeoTransform(corner.data());
  const int band = 1;
  // Left to itself, GDAL draws as many rows at once as its block cache holds.
  const CPLStringList options = to_gdal({fmt::format("CHUNKYSIZE={}", height), "OPTIM=RASTER"});
  errors.check(GDALRasterizeGeometries(GDALDataset::ToHandle(canvas.get()), 1, &band,
                                       static_cast<int>(shapes.size()), shapes.data(), nullptr,
                                       nullptr, labels.data(), options.List(), nullptr, nullptr));
  return read_window<Label>(*canvas->GetRasterBand(1), {0, 0, window.size}, errors);
}

}  // namespace geocluster
