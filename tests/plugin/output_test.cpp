// What the class map holds besides its pixels.

#include <gdal_rat.h>
#include <ogr_spatialref.h>

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "geocluster/plugin/gdal/tiling.hpp"
#include "geocluster/tests/support/formats.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

using Transform = std::array<double, 6>;

Transform transform_of(GDALDataset& dataset) {
  Transform transform{};
  EXPECT_EQ(dataset.GetGeoTransform(transform.data()), CE_None);
  return transform;
}

void place(GDALDataset& dataset, Transform transform, const char* crs_name) {
  OGRSpatialReference crs;
  crs.SetFromUserInput(crs_name);
  dataset.SetSpatialRef(&crs);
  dataset.SetGeoTransform(transform.data());
}

class Output : public ProgramTest {
 protected:
  /// Two classes: the upper half and the lower.
  Dataset write_halves(int width, int height) const {
    const std::size_t pixels = Size{width, height}.pixels();
    return write_raster(
        input_, GDT_Byte, width,
        make_table(pixels, 1, [&](std::size_t i, std::size_t) { return 2 * i < pixels ? 1 : 2; }));
  }

  void expect_legend(const Map& map, const std::string& name) const {
    const Dataset dataset = open_raster(path(name));
    GDALRasterBand& band = *dataset->GetRasterBand(1);
    int has_nodata = FALSE;
    EXPECT_EQ(band.GetNoDataValue(&has_nodata), 0);
    EXPECT_TRUE(has_nodata);
    const GDALRasterAttributeTable* table = band.GetDefaultRAT();
    ASSERT_NE(table, nullptr);
    ASSERT_NE(band.GetColorTable(), nullptr);
    ASSERT_EQ(table->GetRowCount(), map.report["classes"].size());

    std::set<std::string> colors;
    for (int row = 0; row < table->GetRowCount(); ++row) {
      const auto& entry = map.report["classes"][static_cast<std::size_t>(row)];
      const GDALColorEntry& color = *band.GetColorTable()->GetColorEntry(row + 1);
      EXPECT_EQ(entry["color"], CPLSPrintf("#%02x%02x%02x", color.c1, color.c2, color.c3));
      EXPECT_EQ(entry["name"], band.GetCategoryNames()[row + 1]);
      EXPECT_EQ(entry["id"], table->GetValueAsInt(row, table->GetColOfUsage(GFU_MinMax)));
      EXPECT_EQ(entry["count"], table->GetValueAsDouble(row, table->GetColOfUsage(GFU_PixelCount)));
      EXPECT_NEAR(entry["area_m2"], table->GetValueAsDouble(row, 6), 1e-3);
      EXPECT_NEAR(entry["center"][0], table->GetValueAsDouble(row, 7), 1e-9);
      colors.insert(entry["color"].get<std::string>());
    }
    EXPECT_EQ(colors.size(), map.report["classes"].size());
  }

  const std::string input_ = path("in.tif");
  const std::string scene_ = sample("landsat7_bahamas_rgb_collar.tif");
};

TEST_F(Output, IsATiledCompressedGeoTiffWithALegend) {
  const Map map = classify(scene_, {"-k", "12"});
  expect_nearest_centers(map, read_pixels(scene_));
  expect_legend(map, "map.tif");
  EXPECT_THAT(files(), testing::ElementsAre("map.json", "map.tif", "map.tif.aux.xml"));

  const Dataset dataset = open_raster(path("map.tif"));
  const Dataset scene = open_raster(scene_);
  EXPECT_EQ(dataset->GetRasterBand(1)->GetRasterDataType(), GDT_Byte);
  EXPECT_EQ(block_of(*dataset->GetRasterBand(1)).pixels(), 256U * 256);
  EXPECT_EQ(metadata(*dataset, "COMPRESSION", "IMAGE_STRUCTURE"), "DEFLATE");
  EXPECT_EQ(transform_of(*dataset), transform_of(*scene));
  EXPECT_TRUE(dataset->GetSpatialRef()->IsSame(scene->GetSpatialRef()));

  double darker = 0;
  for (const auto& center : map.centers()) {
    const double brightness = std::accumulate(center.begin(), center.end(), 0.0);
    EXPECT_GT(brightness, std::exchange(darker, brightness));
  }
}

TEST_F(Output, TheReportHasItsFixedFields) {
  const nlohmann::json report = classify(scene_, {"--device", "cpu"}).report;
  EXPECT_EQ(report["method"], "kmeans");
  EXPECT_EQ(report["device"], "cpu");
  EXPECT_EQ(report["converged"], true);
  EXPECT_EQ(report["iterations"], report["changes"].size());
  for (const char* stage : {"read", "fit", "label", "write", "total"}) {
    EXPECT_GT(report["seconds"][stage], 0);
  }
}

TEST_F(Output, TheMostClassesFitSixteenBits) {
  const Table pixels =
      make_table(65536, 1, [](std::size_t i, std::size_t) { return static_cast<double>(i); });
  write_raster(input_, GDT_UInt16, 256, pixels)->GetRasterBand(1)->SetNoDataValue(0);
  const Map map = classify(
      input_,
      {"--init-centers", write_csv({pixels.rbegin(), pixels.rend() - 1}), "--max-iterations", "0"});
  for (std::size_t i = 0; i < pixels.size(); ++i) ASSERT_EQ(map.classes[i], i);
}

TEST_F(Output, CogOverviewsHoldOnlyClassesOfTheirPixels) {
  // Classes 1 and 3 in a checkerboard would average to class 2, which is in the last row only.
  write_raster(input_, GDT_Byte, 1024, make_table(1 << 20, 1, [](std::size_t i, std::size_t) {
                 if (i / 1024 == 1023) return 100;
                 return (i + i / 1024) % 2 == 0 ? 10 : 200;
               }));
  expect_legend(classify(input_, {"-k", "3", "-of", "COG"}), "map.tif");
  const Dataset dataset = open_raster(path("map.tif"));
  EXPECT_EQ(metadata(*dataset, "LAYOUT", "IMAGE_STRUCTURE"), "COG");
  ASSERT_EQ(dataset->GetRasterBand(1)->GetOverviewCount(), 1);
  EXPECT_THAT(read_window(*dataset->GetRasterBand(1)->GetOverview(0), {0, 0, {512, 511}}),
              testing::Each(testing::AnyOf(1, 3)));
}

TEST_F(Output, OtherFormatsHoldTheSameIds) {
  const Map expected = classify(scene_);
  for (const char* name : {"map.img", "map.png", "map.gpkg", "map.jp2", "map.nc"}) {
    if (lacks_format_of(name)) continue;
    EXPECT_EQ(classify(scene_, {}, name).classes, expected.classes) << name;
  }
  EXPECT_EQ(classify(scene_, {"-of", "ENVI"}, "map.dat").classes, expected.classes);
  EXPECT_THAT(files(), testing::Contains("map.hdr"));

  expect_legend(classify(scene_, {"-co", "COMPRESS=LZW"}), "map.tif");
  EXPECT_EQ(metadata(*open_raster(path("map.tif")), "COMPRESSION", "IMAGE_STRUCTURE"), "LZW");
}

TEST_F(Output, AGeoPackageIsReplacedOnlyIfItHoldsOneRaster) {
  classify(scene_, {}, "map.gpkg");
  classify(scene_, {"-k", "2"}, "map.gpkg");
  translate(path("map.gpkg"), path("two.gpkg"), {});
  translate(path("map.gpkg"), path("two.gpkg"),
            {"-co", "APPEND_SUBDATASET=YES", "-co", "RASTER_TABLE=second", "-co",
             "RASTER_IDENTIFIER=second"});
  succeed("polygonize", path("map.gpkg"), {}, "polygons.gpkg");
  for (const char* name : {"two.gpkg", "polygons.gpkg"}) {
    expect_refusal({scene_, path(name), "--overwrite"}, "holds other layers");
  }
}

TEST_F(Output, ALossyFormatIsRefused) {
  expect_refusal({scene_, path("map.jpg")}, "change the class ids");
}

TEST_F(Output, AFormatThatWouldMisplaceTheMapIsRefused) {
  expect_refusal(
      {scene_, path("map.tif"), "-of", "COG", "-co", "TILING_SCHEME=GoogleMapsCompatible"},
      "off the input's grid");
}

TEST_F(Output, AFormatWithoutALegendSaysSo) {
  EXPECT_THAT(classify(scene_, {}, "map.gpkg").notes, testing::HasSubstr("no attribute table"));
  EXPECT_EQ(classify(scene_, {"-of", "Zarr"}, "map.zarr").classes, classify(scene_).classes);
}

TEST_F(Output, KeepsARotatedGrid) {
  const Transform rotated{1000, 3, 4, 2000, 4, -3};
  place(*write_halves(4, 4), rotated, "EPSG:2263");  // In US survey feet.
  const Map map = classify(input_);
  EXPECT_EQ(transform_of(*open_raster(path("map.tif"))), rotated);
  EXPECT_NEAR(map.report["classes"][0]["area_m2"], 8 * 25 * std::pow(1200.0 / 3937, 2), 1e-9);
}

TEST_F(Output, KeepsControlPointsAndRpcs) {
  write_halves(4, 4);
  translate(input_, path("gcps.tif"),
            {"-a_srs", "EPSG:4326", "-gcp", "0", "0", "5", "50", "-gcp", "4", "0", "6", "50",
             "-gcp", "0", "4", "5", "49.5"});
  {
    CPLStringList rpc;
    for (const std::string axis : {"LINE", "SAMP", "LAT", "LONG", "HEIGHT"}) {
      rpc.SetNameValue((axis + "_OFF").c_str(), "2").SetNameValue((axis + "_SCALE").c_str(), "3");
    }
    for (const char* name :
         {"LINE_NUM_COEFF", "LINE_DEN_COEFF", "SAMP_NUM_COEFF", "SAMP_DEN_COEFF"}) {
      rpc.SetNameValue(name, "1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0");
    }
    Dataset(GDALDataset::Open(path("gcps.tif").c_str(), GDAL_OF_UPDATE))
        ->SetMetadata(rpc.List(), "RPC");
  }
  for (const char* format : {"GTiff", "COG"}) {
    EXPECT_TRUE(
        classify(path("gcps.tif"), {"-of", format}).report["classes"][0]["area_m2"].is_null());
    const Dataset map = open_raster(path("map.tif"));
    ASSERT_EQ(map->GetGCPCount(), 3);
    EXPECT_EQ(map->GetGCPs()[2].dfGCPY, 49.5);
    EXPECT_TRUE(map->GetGCPSpatialRef()->IsGeographic());
    EXPECT_EQ(metadata(*map, "LAT_SCALE", "RPC"), "3");
  }
}

TEST_F(Output, AreasInLongitudeAndLatitudeAreOnTheEllipsoid) {
  constexpr double kEarth = 5.10065621724e14;  // The surface of WGS 84.
  place(*write_halves(36, 18), {-180, 10, 0, 90, 0, -10}, "EPSG:4326");
  EXPECT_NEAR(classify(input_).report["classes"][0]["area_m2"], kEarth / 2, 1e4);

  // On a sphere, half of a hemisphere lies beyond 30 degrees.
  const char* sphere = "+proj=longlat +R=1000";
  place(*write_halves(3, 2), {0, 120, 0, 60, 0, -30}, sphere);
  const nlohmann::json zones = classify(input_).report["classes"];
  EXPECT_NEAR(zones[1]["area_m2"], 1e6 * std::numbers::pi, 1e-3);
  EXPECT_NEAR(zones[0]["area_m2"], 1e6 * std::numbers::pi * (std::numbers::sqrt3 - 1), 1e-3);

  // Turned, so that latitude changes along each row.
  place(*write_halves(3, 2), {0, 0, 180, 0, 10, 0}, sphere);
  EXPECT_NEAR(classify(input_).report["classes"][0]["area_m2"], 0.5e6 * std::numbers::pi, 1e-3);
}

TEST_F(Output, ReplacingAMapRemovesItsOldOverviews) {
  classify(scene_);
  write_file(path("map.tif.ovr"), "of the earlier map");
  expect_legend(classify(scene_, {"-k", "3"}), "map.tif");
  EXPECT_THAT(files(), testing::Not(testing::Contains("map.tif.ovr")));
}

TEST_F(Output, ReplacingAMapRemovesItsWorldFileUnlessAnotherRasterMayOwnIt) {
  write_file(path("map.aux"), "not GDAL's");
  classify(scene_, {"-co", "TFW=YES"});
  classify(scene_);
  EXPECT_THAT(files(), testing::ElementsAre("map.aux", "map.json", "map.tif", "map.tif.aux.xml"));

  translate(scene_, path("map.png"), {"-co", "WORLDFILE=YES"});
  classify(scene_);
  EXPECT_THAT(files(), testing::Contains("map.wld"));
}

}  // namespace
}  // namespace geocluster::test
