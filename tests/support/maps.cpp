#include "geocluster/tests/support/maps.hpp"

#include <gdal_alg.h>

#include <algorithm>
#include <array>

#include "geocluster/core/random.hpp"

namespace geocluster::test {
namespace {

std::vector<std::size_t> neighbors_of(const Plane& map, std::size_t pixel) {
  const auto width = static_cast<std::size_t>(map.width);
  std::vector<std::size_t> found;
  if (pixel % width > 0) found.push_back(pixel - 1);
  if (pixel % width + 1 < width) found.push_back(pixel + 1);
  if (pixel >= width) found.push_back(pixel - width);
  if (pixel + width < map.values.size()) found.push_back(pixel + width);
  return found;
}

}  // namespace

int Plane::at(int x, int y) const {
  if (x < 0 || y < 0 || x >= width || y >= height()) return 0;
  return values[Size{width, y}.pixels() + static_cast<std::size_t>(x)];
}

Plane random_map(Size size, int classes, bool nodata, double cohesion, std::uint64_t seed) {
  const Random random(seed);
  const auto width = static_cast<std::size_t>(size.width);
  Plane map{size.width, {}};
  for (std::size_t i = 0; i < size.pixels(); ++i) {
    const double draw = random.unit(2 * i);
    if (i >= width && random.unit(2 * i + 1) < cohesion) {
      map.values.push_back(map.values[draw < 0.5 ? i - 1 : i - width]);
    } else {
      map.values.push_back(classes - static_cast<int>(draw * (classes + (nodata ? 1 : 0))));
    }
  }
  return map;
}

Plane read_plane(const std::string& path) {
  return {open_raster(path)->GetRasterXSize(), read_classes(path)};
}

std::vector<std::vector<std::size_t>> regions_of(const Plane& map) {
  std::vector<std::vector<std::size_t>> regions;
  std::vector<bool> seen(map.values.size());
  for (std::size_t first = 0; first < seen.size(); ++first) {
    if (seen[first] || map.values[first] == 0) continue;
    seen[first] = true;
    std::vector<std::size_t>& region = regions.emplace_back(1, first);
    for (std::size_t i = 0; i < region.size(); ++i) {
      for (const std::size_t next : neighbors_of(map, region[i])) {
        if (seen[next] || map.values[next] != map.values[first]) continue;
        seen[next] = true;
        region.push_back(next);
      }
    }
  }
  return regions;
}

bool is_island(const Plane& map, const std::vector<std::size_t>& region) {
  return std::ranges::all_of(region, [&](std::size_t pixel) {
    return std::ranges::all_of(neighbors_of(map, pixel), [&](std::size_t next) {
      return map.values[next] == 0 || map.values[next] == map.values[pixel];
    });
  });
}

std::string MapTest::write_map(const Plane& map, const std::string& name, GDALDataType type) const {
  const Table pixels =
      make_table(map.values.size(), 1, [&](std::size_t i, auto) { return map.values[i]; });
  write_raster(path(name), type, map.width, pixels)->GetRasterBand(1)->SetNoDataValue(0);
  return path(name);
}

std::string MapTest::write_image(int width, const Table& pixels, GDALDataType type,
                                 const std::string& name) const {
  write_raster(path(name), type, width, pixels, {"PHOTOMETRIC=MINISBLACK"});
  return path(name);
}

std::vector<std::pair<std::string, Arguments>> MapTest::other_layouts(const std::string& raster) {
  const std::string tiled = raster + ".tiled.tif";
  const std::string rows = raster + ".rows.tif";
  translate(raster, tiled, {"-co", "TILED=YES", "-co", "BLOCKXSIZE=48", "-co", "BLOCKYSIZE=80"});
  translate(raster, rows, {"-co", "BLOCKYSIZE=3", "-co", "INTERLEAVE=BAND"});
  return {{tiled, {"--threads", "1"}}, {rows, {"--threads", "5", "--memory", "128M"}}};
}

MapTest::Made MapTest::make(const std::string& command, const std::string& input,
                            const Arguments& options) const {
  const auto [report, notes] = succeed(command, input, options, "out.tif");
  return {read_plane(path("out.tif")), report, notes};
}

Plane MapTest::burn(const ReadLayer& layer, const std::string& field, const std::string& raster) {
  const Dataset like = open_raster(raster);
  const Size size = size_of(*like);
  const Dataset canvas(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
      "", size.width, size.height, 1, GDT_Int32, nullptr));
  canvas->SetGeoTransform(geotransform_of(*like).value_or(GeoTransform{0, 1, 0, 0, 0, 1}).data());
  std::vector<OGRGeometryH> shapes;
  shapes.reserve(layer.features.size());
  for (const auto& feature : layer.features) {
    shapes.push_back(OGRGeometry::ToHandle(feature->GetGeometryRef()));
  }
  const int band = 1;
  // Adding shows an overlap.
  EXPECT_EQ(GDALRasterizeGeometries(GDALDataset::ToHandle(canvas.get()), 1, &band,
                                    static_cast<int>(shapes.size()), shapes.data(), nullptr,
                                    nullptr, layer.numbers(field).data(),
                                    to_gdal({"MERGE_ALG=ADD"}).List(), nullptr, nullptr),
            CE_None);
  const std::vector<double> values = read_window(*canvas->GetRasterBand(1), {0, 0, size});
  return {size.width, {values.begin(), values.end()}};
}

Arguments operator+(Arguments first, const Arguments& second) {
  first.append_range(second);
  return first;
}

}  // namespace geocluster::test
