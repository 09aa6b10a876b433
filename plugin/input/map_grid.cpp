#include "geocluster/plugin/input/map_grid.hpp"

#include <fmt/format.h>

#include <cmath>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/placement.hpp"

namespace geocluster {
namespace {

const InputRaster& finest_or_coarsest(const std::vector<const InputRaster*>& rasters,
                                      bool coarsest) {
  // Grids of one resolution differ a little from one projection to another.
  constexpr double kClearly = 1.02;
  const InputRaster* best = rasters.front();
  for (const InputRaster* raster : rasters) {
    if (!raster->grid.transform) continue;
    if (!best->grid.transform) best = raster;
    const Point step =
        Placement(best->grid, {0, 0, best->grid.size}, raster->grid, raster->path).step();
    if (coarsest ? step.x * step.y * kClearly < 1 : step.x * step.y > kClearly) best = raster;
  }
  return *best;
}

int whole_pixels(double pixels, const char* option) {
  if (std::abs(pixels) <= kLongestSide) return static_cast<int>(std::floor(pixels));
  throw Error(fmt::format("{} makes a side of the map longer than the limit of {} pixels", option,
                          kLongestSide));
}

Grid with_pixel_size(Grid grid, Point size, const std::string& name) {
  if (!grid.transform) throw Error(fmt::format("--resolution: {} has no geotransform", name));
  GeoTransform& t = *grid.transform;
  const Point ratio{size.x / std::hypot(t[1], t[4]), size.y / std::hypot(t[2], t[5])};
  t = {t[0], t[1] * ratio.x, t[2] * ratio.y, t[3], t[4] * ratio.x, t[5] * ratio.y};
  if (t[2] == 0 && t[4] == 0) {
    t[1] = std::copysign(size.x, t[1]);
    t[5] = std::copysign(size.y, t[5]);
  }
  const Size before = grid.size;
  grid.size = {whole_pixels(before.width / ratio.x + 0.5, "--resolution"),
               whole_pixels(before.height / ratio.y + 0.5, "--resolution")};
  if (grid.size.pixels() == 0) {
    throw Error(
        fmt::format("--resolution {}: one pixel would be larger than {}, whose own are {} "
                    "in the units of its coordinate system",
                    size.x, name, size.x / ratio.x));
  }
  return grid;
}

Box unwrapped(Box box, bool degrees) {
  if (box.low.x > box.high.x && degrees) box.high.x += 360;
  if (box.low.x > box.high.x) throw UsageError("the window's left edge must come first");
  return box;
}

Box in_map_crs(const Box& box, const std::string& crs, const Grid& grid, const std::string& name) {
  const OGRSpatialReference given = crs_named(crs, "--bbox-crs");
  const GdalErrors quiet("");
  if (grid.crs.empty()) {
    throw Error(
        fmt::format("--bbox-crs: {} has no coordinate system; leave the option out, or assign one "
                    "with gdal_translate -a_srs",
                    name));
  }
  const auto result = reproject(unwrapped(box, given.IsGeographic() != FALSE),
                                *reprojection(given, parse_crs(grid.crs), "--bbox-crs"));
  if (!result) throw Error(fmt::format("the window cannot be brought from {} to {}", crs, name));
  return *result;
}

/// It snaps as -projwin does in GDAL 3.6.
Window window_of_box(const GridOptions& options, Box box, const Grid& grid,
                     const std::string& name) {
  if (!grid.transform) throw Error(fmt::format("{} has no geotransform; use -srcwin", name));
  if (!options.box_crs.empty()) box = in_map_crs(box, options.box_crs, grid, name);
  const bool degrees = is_geographic(grid.crs);
  box = unwrapped(box, degrees);
  const Box bounds = grid.bounds();
  if (degrees && !box.overlaps(bounds)) {
    const double turn = box.low.x < bounds.low.x ? 360 : -360;
    box = {{box.low.x + turn, box.low.y}, {box.high.x + turn, box.high.y}};
  }
  Box pixels = Box::nothing();
  for (const double x : {box.low.x, box.high.x}) {
    for (const double y : {box.low.y, box.high.y}) pixels.include(grid.to_pixel({x, y}));
  }
  if (!pixels.overlaps(Box::of(grid.size))) {
    throw Error(fmt::format("the window lies outside {}, which spans x {} to {} and y {} to {}; {}",
                            name, bounds.low.x, bounds.high.x, bounds.low.y, bounds.high.y,
                            options.box_crs.empty() ? "-projwin_srs takes other coordinates"
                                                    : "longitude comes before latitude"));
  }
  const auto snap = [](double value) { return whole_pixels(value, "the window"); };
  return {snap(pixels.low.x + 0.001),
          snap(pixels.low.y + 0.001),
          {std::max(1, snap(pixels.high.x - pixels.low.x + 0.5)),
           std::max(1, snap(pixels.high.y - pixels.low.y + 0.5))}};
}

/// Copies a metadata domain, and moves the pixel offsets in it by the corner of `window`.
void copy_moved(GDALDataset& from, GDALDataset& to, const char* domain, const char* column_key,
                const char* row_key, const Window& window) {
  if (from.GetMetadata(domain) == nullptr) return;
  CPLStringList items(CSLDuplicate(from.GetMetadata(domain)));
  for (const auto& [key, shift] : {std::pair{column_key, window.x}, {row_key, window.y}}) {
    if (shift == 0) continue;
    items.SetNameValue(key,
                       fmt::to_string(CPLAtof(items.FetchNameValueDef(key, "0")) - shift).c_str());
  }
  to.SetMetadata(items.List(), domain);
}

}  // namespace

void MapGrid::georeference(GDALDataset& map) const {
  const Dataset from = open_raster(reference, open_options);
  std::optional<GeoTransform> transform = own().transform;
  // A GeoTIFF holds a geotransform or control points, not both.
  if (from->GetGCPCount() > 0 && !resampled && (!transform || from->GetSpatialRef() == nullptr)) {
    std::vector<GDAL_GCP> points(from->GetGCPs(), from->GetGCPs() + from->GetGCPCount());
    for (GDAL_GCP& point : points) {
      point.dfGCPPixel -= window.x;
      point.dfGCPLine -= window.y;
    }
    map.SetGCPs(from->GetGCPCount(), points.data(), from->GetGCPSpatialRef());
  } else {
    if (transform) map.SetGeoTransform(transform->data());
    if (from->GetSpatialRef() != nullptr) map.SetSpatialRef(from->GetSpatialRef());
  }
  if (const char* anchor = from->GetMetadataItem(GDALMD_AREA_OR_POINT)) {
    map.SetMetadataItem(GDALMD_AREA_OR_POINT, anchor);
  }
  if (resampled) return;
  copy_moved(*from, map, "RPC", "SAMP_OFF", "LINE_OFF", window);
  copy_moved(*from, map, "GEOLOCATION", "PIXEL_OFFSET", "LINE_OFFSET", window);
}

MapGrid choose_grid(const std::vector<const InputRaster*>& candidates, const GridOptions& options) {
  if (options.window && options.box) throw UsageError("give -srcwin or -projwin, not both");
  if (!options.box_crs.empty() && !options.box) {
    throw UsageError("--bbox-crs needs -projwin or --bbox");
  }
  const InputRaster& raster = finest_or_coarsest(candidates, options.coarsest);
  MapGrid map{raster.grid, {}, raster.path, raster.open_options, options.pixel_size.has_value()};
  if (options.pixel_size) map.whole = with_pixel_size(map.whole, *options.pixel_size, raster.path);

  const Window all{0, 0, map.whole.size};
  map.window = options.box ? window_of_box(options, *options.box, map.whole, raster.path)
                           : options.window.value_or(all);
  if (overlap(map.window, all).size.pixels() == 0) {
    throw Error(fmt::format("the window lies outside the {} x {} pixels of {}", all.size.width,
                            all.size.height, raster.path));
  }
  return map;
}

}  // namespace geocluster
