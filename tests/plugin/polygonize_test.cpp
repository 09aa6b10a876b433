#include <algorithm>
#include <cmath>
#include <ranges>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/vector/shapefile_limits.hpp"
#include "geocluster/tests/support/maps.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kPixelArea = 100;

double area_of(const OGRGeometry& geometry) {
  return OGR_G_Area(OGRGeometry::ToHandle(const_cast<OGRGeometry*>(&geometry)));
}

class Polygonize : public MapTest {
 protected:
  ReadLayer polygonize(const std::string& map, const Arguments& options = {},
                       const std::string& output = "out.gpkg") const {
    succeed("polygonize", map, options, output);
    return ReadLayer(path(output));
  }

  /// With so many bands to measure, a small map has several strips.
  Arguments thin_strips(const Plane& map) const {
    const Table pixels = random_integers(map.values.size(), 256, 1, 9, 1);
    return {"--image", write_image(map.width, pixels, GDT_Byte)};
  }

  ReadLayer expect_exact(const Plane& map, const Arguments& options = {},
                         const std::string& output = "out.gpkg") const {
    const std::string input = write_map(map);
    ReadLayer layer = polygonize(input, options, output);
    for (const auto& feature : layer.features) {
      const OGRGeometry& shape = *feature->GetGeometryRef();
      EXPECT_TRUE(shape.IsValid()) << shape.exportToWkt();
      EXPECT_EQ(area_of(shape), feature->GetFieldAsDouble("area_m2"));
      EXPECT_EQ(area_of(shape), feature->GetFieldAsInteger("pixels") * kPixelArea);
    }
    EXPECT_EQ(burn(layer, "class", input), map);
    if (!std::ranges::contains(options, "--dissolve")) {
      EXPECT_EQ(layer.features.size(), regions_of(map).size());
    }
    return layer;
  }
};

TEST_F(Polygonize, KeepsDiagonalsApart) {
  EXPECT_EQ(expect_exact({2, {1, 2, 2, 1}}).features.size(), 4U);
  EXPECT_EQ(expect_exact({2, {1, 2, 2, 1}}, {"--dissolve"}).features.size(), 2U);
}

TEST_F(Polygonize, LetsAHoleTouchItsShellAtACorner) {
  const ReadLayer layer = expect_exact({3, {1, 1, 1, 1, 0, 1, 1, 1, 0}});
  EXPECT_EQ(layer.features.at(0)->GetGeometryRef()->toPolygon()->getNumInteriorRings(), 1);
}

TEST_F(Polygonize, BurnsBackToTheSameMap) {
  for (int n = 1; n <= 12; ++n) {
    const Plane map = random_map({1 + n * n / 3, 40 - 3 * n}, 1 + n % 3, n % 2 == 0, 0.3,
                                 static_cast<std::uint64_t>(n));
    expect_exact(map, n % 4 == 0 ? Arguments{"--dissolve"} : Arguments{},
                 std::array{"out.gpkg", "out.shp", "out.fgb", "out.geojson", "out.shp"}.at(
                     static_cast<std::size_t>(n % 5)));
  }
}

TEST_F(Polygonize, JoinsRegionsAcrossStrips) {
  // Near the threshold of percolation, regions wind far up and down.
  Plane map = random_map({200, 150}, 5, false, 0, 2);
  for (int& value : map.values) value = value <= 3 ? 1 : value - 3;
  const Arguments image = thin_strips(map);
  expect_exact(map, image);
  expect_exact(map, image + Arguments{"--dissolve"});
  expect_exact(map, image + Arguments{"--simplify", "0"});
}

TEST_F(Polygonize, WritesAnEmptyLayerForAnEmptyMap) {
  for (const char* output : {"out.gpkg", "out.shp", "out.fgb"}) {
    EXPECT_TRUE(polygonize(write_map({2, {0, 0}}), {}, output).features.empty());
  }
}

TEST_F(Polygonize, SimplifiesWithNoGapOrOverlap) {
  for (const auto& [seed, tolerance] : {std::pair(1U, 0.8), {2U, 1.5}, {3U, 3.0}, {4U, 20.0}}) {
    const Plane map = random_map({260, 120}, 3, false, 0.9, seed);
    const std::string input = write_map(map);
    const Arguments image = thin_strips(map);
    const ReadLayer exact = polygonize(input, image, "exact.gpkg");
    const ReadLayer simple =
        polygonize(input, image + Arguments{"--simplify", std::to_string(tolerance)});
    ASSERT_EQ(simple.features.size(), exact.features.size());
    OGRMultiPolygon all;
    std::size_t exact_bytes = 0;
    for (const auto& [before, after] : std::views::zip(exact.features, simple.features)) {
      const OGRPolygon& shape = *after->GetGeometryRef()->toPolygon();
      ASSERT_TRUE(shape.IsValid()) << shape.exportToWkt();
      const Geometry border(shape.Boundary());
      for (const OGRPoint& corner : *before->GetGeometryRef()->toPolygon()->getExteriorRing()) {
        ASSERT_LE(border->Distance(&corner), 10 * tolerance + 1e-6);
      }
      all.addGeometry(&shape);
      exact_bytes += before->GetGeometryRef()->WkbSize();
    }
    const double whole = static_cast<double>(map.values.size()) * kPixelArea;
    EXPECT_NEAR(area_of(all), whole, 1e-3);
    EXPECT_NEAR(area_of(*Geometry(all.UnionCascaded())), whole, 1e-3);
    EXPECT_LT(all.WkbSize(), exact_bytes);
  }
}

TEST_F(Polygonize, GivesMeansAndDeviationsOfValidPixelsInInputUnits) {
  const std::string image = write_image(5, {{10}, {20}, {99}, {60}, {99}});
  {
    const Dataset dataset(GDALDataset::Open(image.c_str(), GDAL_OF_UPDATE));
    GDALRasterBand* band = dataset->GetRasterBand(1);
    band->SetNoDataValue(99);
    band->SetScale(1e-4);
    band->SetOffset(-0.1);
  }
  for (const char* output : {"out.gpkg", "out.shp"}) {
    const ReadLayer layer =
        polygonize(write_map({5, {1, 1, 1, 1, 2}}),
                   {"--image", image, "--attributes", "means,deviations"}, output);
    EXPECT_THAT(layer.fields, ElementsAre("class", "mean_1", "std_1"));
    EXPECT_NEAR(layer.numbers("mean_1")[0], -0.097, 1e-10);
    EXPECT_NEAR(layer.numbers("std_1")[0], std::sqrt(1400.0 / 3) * 1e-4, 1e-10);
    EXPECT_EQ(layer.texts("mean_1")[1], "null");
  }
}

TEST_F(Polygonize, KeepsAnyFloatingPointMeanInAShapefile) {
  const Arguments image{"--image", write_image(2, {{1e-20}, {3e20}}, GDT_Float64)};
  EXPECT_THAT(polygonize(write_map({2, {1, 2}}), image, "out.shp").numbers("mean_1"),
              ElementsAre(testing::DoubleEq(1e-20), testing::DoubleEq(3e20)));
}

TEST_F(Polygonize, CarriesTheLegendAsText) {
  expect_failure({"polygonize", write_map({1, {1}}), path("out.shp"), "--attributes", "name"},
                 "has no names");
  const std::string table = write("table.csv", "1,1,=Forêt(),#123456\n");
  make("refine", write_map({2, {1, 2}}), {"--recode", table});
  for (const char* output : {"out.gpkg", "out.shp"}) {
    const ReadLayer layer = polygonize(path("out.tif"), {}, output);
    EXPECT_THAT(layer.texts("name"), ElementsAre("=Forêt()", "null"));
    EXPECT_EQ(layer.texts("color")[0], "#123456");
  }
  EXPECT_EQ(polygonize(path("out.tif"), {}, "out.csv").texts("name")[0], "'=Forêt()");
}

TEST_F(Polygonize, MeasuresTrueAreas) {
  // The area of WGS 84's ellipsoid. The other two maps cover the same ground.
  translate(write_map(random_map({36, 18}, 3, false, 0.5, 1)), path("globe.tif"),
            {"-a_srs", "EPSG:4326", "-a_ullr", "-180", "90", "180", "-90"});
  const auto total = [&](const std::string& map) {
    return std::ranges::fold_left(polygonize(map).numbers("area_m2"), 0.0, std::plus());
  };
  EXPECT_NEAR(total(path("globe.tif")), 5.10065621724e14, 1e4);
  translate(path("in.tif"), path("degree.tif"),
            {"-a_srs", "EPSG:4326", "-a_ullr", "0", "61", "1", "60"});
  translate(path("in.tif"), path("mercator.tif"),
            {"-a_srs", "EPSG:3857", "-a_ullr", "0", "8625823.2", "111319.49", "8399737.89"});
  EXPECT_NEAR(total(path("mercator.tif")) / total(path("degree.tif")), 1, 1e-4);
}

TEST_F(Polygonize, GivesOneLayerForAnyLayoutThreadsAndMemory) {
  const Plane map = random_map({600, 500}, 4, true, 0.93, 3);
  const std::string input = write_map(map);
  const std::string image =
      write_image(600, random_clouds(SampleType::kFloat32, map.values.size(), 40, 4), GDT_Float32);
  const Arguments options{"--simplify", "2", "--attributes", "deviations", "--image"};
  const ReadLayer expected = polygonize(input, options + Arguments{image}, "first.gpkg");
  for (const auto& [own, its_image] : std::views::zip(other_layouts(input), other_layouts(image))) {
    const ReadLayer layer =
        polygonize(own.first, options + Arguments{its_image.first} + own.second);
    EXPECT_EQ(layer.shapes(), expected.shapes());
    EXPECT_EQ(layer.numbers("std_40"), expected.numbers("std_40"));
  }
}

TEST_F(Polygonize, CountsAShapefilesBytesAndRefusesPastItsLimit) {
  const ReadLayer layer =
      polygonize(write_map(random_map({90, 90}, 2, false, 0.5, 1)), {"--dissolve"}, "out.shp");
  const double bytes = static_cast<double>(std::filesystem::file_size(path("out.shp"))) - 100;
  ShapefileSize size("big.shp");
  int copies = 0;
  const auto overfill = [&] {
    for (;; ++copies) {
      for (const auto& feature : layer.features) size.add(feature->GetGeometryRef());
    }
  };
  EXPECT_THAT(overfill,
              testing::ThrowsMessage<Error>(HasSubstr("limit of 2 GB; write a GeoPackage")));
  EXPECT_EQ(copies, static_cast<int>((0x1p31 - 101) / bytes));
}

}  // namespace
}  // namespace geocluster::test
