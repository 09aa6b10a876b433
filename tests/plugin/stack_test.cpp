// Several inputs on one grid, windows and masks. GDAL's own programs are the reference.

#include <fmt/format.h>

#include <numeric>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/random.hpp"
#include "geocluster/plugin/gdal/grid.hpp"
#include "geocluster/plugin/input/shared_cache.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Stack : public ProgramTest {
 protected:
  std::string derive(const std::string& name, const Arguments& options) const {
    translate(scene_, path(name), options);
    return path(name);
  }

  /// The last of the stack's bands, as the map has it, or -1 where the map has no class. Its values
  /// must be below 256.
  std::vector<int> last_band(const std::string& first, Arguments options,
                             std::size_t bands = 2) const {
    const Table centers = make_table(256, bands, [&](std::size_t j, std::size_t b) {
      return b + 1 == bands ? static_cast<double>(j) : 0;
    });
    options.insert(options.end(), {"--init-centers", write_csv(centers), "--max-iterations", "0",
                                   "--scale", "none"});
    std::vector<int> values = classify(first, options).classes;
    for (int& value : values) --value;
    return values;
  }

  /// `file` on the grid of the last map, by gdalwarp with an exact transformation.
  std::vector<int> warped(const std::string& file) const {
    const Grid grid = grid_of(*open_raster(path("map.tif")));
    const auto [low, high] = grid.bounds();
    warp(file, path("warped.tif"),
         {"-t_srs", grid.crs, "-te", fmt::to_string(low.x), fmt::to_string(low.y),
          fmt::to_string(high.x), fmt::to_string(high.y), "-ts", fmt::to_string(grid.size.width),
          fmt::to_string(grid.size.height), "-et", "0", "-ot", "Int16", "-dstnodata", "-1", "-ovr",
          "NONE"});
    return read_classes(path("warped.tif"));
  }

  static double share_differing(const std::vector<int>& a, const std::vector<int>& b) {
    const double count =
        std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(), std::not_equal_to());
    return count / static_cast<double>(a.size());
  }

  Grid map_grid() const { return grid_of(*open_raster(path("map.tif"))); }

  const std::string scene_ = sample("sentinel2_ireland.tif");
  const Arguments bytes_{"-b", "2", "-ot", "Byte", "-scale", "0", "9000"};
};

Arguments operator+(Arguments a, const Arguments& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

TEST_F(Stack, OneFileThreeFilesAndAVirtualRasterGiveOneMap) {
  const std::string whole = derive("whole.tif", {"-b", "1", "-b", "2", "-b", "3"});
  const Arguments files{derive("a.tif", {"-b", "1"}),
                        derive("b.tif", {"-b", "2", "-co", "TILED=YES"}),
                        derive("c.img", {"-b", "3", "-of", "HFA"})};
  stack_virtually(files, path("stack.vrt"));
  for (const Arguments& options :
       {Arguments{"--restarts", "2"}, {"-b", "3,1", "--restarts", "2"}}) {
    const Map expected = classify(whole, options);
    ASSERT_GT(expected.report["dropped"]["fill"], 90'000);
    for (const Map& map : {classify(files[0], Arguments{files[1], files[2]} + options),
                           classify(path("stack.vrt"), options)}) {
      EXPECT_EQ(map.classes, expected.classes);
      EXPECT_EQ(map.centers(), expected.centers());
      EXPECT_EQ(map.report["dropped"], expected.report["dropped"]);
    }
  }
}

TEST_F(Stack, AnyResolutionExtentAndTilingIsPlacedAsGdalwarpPlacesIt) {
  const std::string fine =
      derive("fine.tif", {"-b", "1", "-outsize", "1100", "900", "-co", "TILED=YES"});
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const auto draw = [&](std::uint64_t i, std::uint64_t least, std::uint64_t span) {
      return std::to_string(least + Random(seed).bits(i) % span);
    };
    const std::string other = derive(
        "other.tif",
        bytes_ + Arguments{"-srcwin", draw(0, 0, 200), draw(1, 0, 200), draw(2, 300, 140),
                           draw(3, 300, 140), "-outsize", draw(4, 50, 400), draw(5, 50, 350), "-co",
                           seed % 2 == 0 ? "TILED=YES" : "TILED=NO", "-co", "BLOCKYSIZE=48"});
    const std::vector<int> values = last_band(fine, {other});
    // They differ only where a centre lies on a border.
    EXPECT_LT(share_differing(values, warped(other)), 0.003) << seed;
    EXPECT_EQ(last_band(fine, {other, "--threads", "5", "--memory", "40M"}), values) << seed;
  }
}

TEST_F(Stack, TheFinestInputGivesTheGridUnlessAnotherIsChosen) {
  const std::string coarse = derive("coarse.tif", bytes_ + Arguments{"-outsize", "320", "320"});
  const std::string fine = derive("fine.tif", bytes_);
  const std::vector<int> values = last_band(fine, {coarse});
  EXPECT_EQ(values, warped(coarse));
  EXPECT_THAT(classify(coarse, {fine}).notes,
              HasSubstr("1 band(s) were brought to the grid of " + fine));
  EXPECT_EQ(map_grid().transform, grid_of(*open_raster(fine)).transform);

  for (const Arguments& grid :
       {Arguments{"--resolution", "coarsest"}, {"-tr", "120", "120"}, {"--grid", coarse}}) {
    EXPECT_EQ(last_band(coarse, Arguments{fine} + grid), read_classes(coarse));
    EXPECT_EQ(map_grid().transform, grid_of(*open_raster(coarse)).transform);
  }
}

TEST_F(Stack, AnotherCoordinateSystemIsWarpedOnTheFly) {
  const std::string first = derive("first.tif", {"-b", "1"});
  warp(derive("part.tif", bytes_ + Arguments{"-srcwin", "200", "100", "400", "500"}),
       path("degrees.tif"), {"-t_srs", "EPSG:4326", "-tr", "0.002", "0.001", "-co", "TILED=YES"});
  const std::vector<int> values = last_band(first, {path("degrees.tif")});
  EXPECT_EQ(map_grid().size.width, 640);
  EXPECT_LT(share_differing(values, warped(path("degrees.tif"))), 0.003);
  EXPECT_EQ(last_band(first, {path("degrees.tif"), "-srcwin", "301", "207", "99", "50"}),
            cut(values, 640, {301, 207, {99, 50}}));
}

TEST_F(Stack, SouthUpAndLongitudesTo360AreUnderstood) {
  const auto on_globe = [&](const std::string& name, const Table& pixels,
                            const Arguments& corners) {
    write_raster(path("plain.tif"), GDT_Byte, 2, pixels);
    translate(path("plain.tif"), path(name), Arguments{"-a_srs", "EPSG:4326", "-a_ullr"} + corners);
    return path(name);
  };
  const std::string usual =
      on_globe("usual.tif", {{1}, {2}, {3}, {4}}, {"-180", "90", "180", "-90"});
  EXPECT_THAT(
      last_band(usual, {on_globe("south.tif", {{1}, {2}, {3}, {4}}, {"-180", "-90", "180", "90"})}),
      ElementsAre(3, 4, 1, 2));
  EXPECT_THAT(
      last_band(usual, {on_globe("east.tif", {{1}, {2}, {3}, {4}}, {"0", "90", "360", "-90"})}),
      ElementsAre(2, 1, 4, 3));
  EXPECT_THAT(last_band(path("east.tif"), {"--bbox", "-180,0,180,90"}, 1), ElementsAre(2, 1));
  EXPECT_THAT(last_band(path("east.tif"), {"--bbox", "-180,0,0,90"}, 1), ElementsAre(2));
  EXPECT_THAT(last_band(usual, {"--bbox", "0,-90,-0.001,0"}, 1), ElementsAre(4, 3));
}

TEST_F(Stack, EachFileKeepsItsTypeAndNodata) {
  write_raster(path("a.tif"), GDT_Float32, 4, {{0.5}, {-99999}, {-99999}, {-32768}})
      ->GetRasterBand(1)
      ->SetNoDataValue(-99999);
  write_raster(path("b.tif"), GDT_Int16, 4, {{7}, {8}, {-32768}, {9}})
      ->GetRasterBand(1)
      ->SetNoDataValue(-32768);
  const Map any = classify(path("a.tif"), {path("b.tif")});
  EXPECT_EQ(any.centers(), (Table{{-32768, 9}, {0.5, 7}}));
  EXPECT_EQ(any.report["dropped"]["nodata"], 2);
  EXPECT_THAT(any.notes, HasSubstr("1 pixels are nodata in only some bands"));
  const Map all = classify(path("a.tif"), {path("b.tif"), "--nodata-rule", "all"});
  EXPECT_THAT(all.nodata(), ElementsAre(2));
  EXPECT_EQ(all.report["dropped"]["nodata"], 1);
}

TEST_F(Stack, FilesThatDoNotOverlapAreRefusedByName) {
  const std::string left = derive("left.tif", {"-srcwin", "0", "0", "320", "640"});
  const std::string right = derive("right.tif", {"-srcwin", "320", "0", "320", "640"});
  const std::string far = sample("naip_rgbn.tif");
  expect_refusal({left, right, path("out.tif")}, right + " does not overlap " + left);
  expect_refusal({scene_, left, right, path("out.tif")}, right + " does not overlap " + left);
  const std::string wider = derive("wider.tif", {"-srcwin", "288", "0", "352", "640"});
  EXPECT_THAT(classify(left, {wider}).notes,
              HasSubstr("wider.tif covers only about 10% of the map"));
  expect_refusal({far, left, path("out.tif")}, left + " does not overlap " + far);
  const std::string plain = derive("plain.png", bytes_ + Arguments{"-outsize", "9", "9"});
  std::filesystem::remove(plain + ".aux.xml");
  expect_refusal({scene_, plain, path("out.tif")}, "plain.png has 9 x 9 pixels");
}

TEST_F(Stack, AForgottenOutputDoesNotCostTheLastBand) {
  const Arguments files{derive("B02.tif", {"-b", "1"}), derive("B03.tif", {"-b", "2"}),
                        derive("dem.tif", {"-b", "3"})};
  expect_refusal(files + Arguments{"--overwrite"}, "looks like an input", 2);
  expect_refusal({files[0], derive("b.img", {"-b", "1"}), files[2], "--overwrite"},
                 "looks like an input", 2);
  expect_refusal({files[0], files[1], "--overwrite"}, "looks like an input", 2);
  for (int run_number = 0; run_number < 2; ++run_number) {
    EXPECT_EQ(run(Arguments{"classify", "--overwrite"} + files + Arguments{path("map.tif")}).status,
              0);
  }
}

TEST_F(Stack, AWindowGivesTheMapOfGdalTranslatesCrop) {
  for (const Arguments& window : {Arguments{"-srcwin", "130", "250", "400", "300"},
                                  {"-srcwin", "500", "-20", "200", "90"},
                                  {"-projwin", "551580", "5868240", "569580", "5850240"}}) {
    const Map expected = classify(derive("crop.tif", window), {"--restarts", "2"});
    const Grid grid = map_grid();
    EXPECT_EQ(classify(scene_, window + Arguments{"--restarts", "2"}).classes, expected.classes);
    EXPECT_EQ(map_grid().size.width, grid.size.width);
    EXPECT_EQ(map_grid().transform, grid.transform);
  }
  // Versions of GDAL differ in how they snap.
  classify(scene_, {"-projwin", "551630", "5868230", "552250", "5867590"});
  EXPECT_EQ(map_grid().bounds().low.x, 551580);
  EXPECT_EQ(std::pair(map_grid().size.width, map_grid().size.height), std::pair(10, 11));
  classify(scene_, {"-projwin", "-8.1", "52.9", "-8.0", "52.8", "-projwin_srs", "EPSG:4326"});
  const Grid grid = map_grid();
  EXPECT_NEAR(grid.size.height, 187, 2);
  classify(scene_, {"--bbox", "-8.1,52.8,-8.0,52.9", "--bbox-crs", "EPSG:4326"});
  EXPECT_EQ(map_grid().transform, grid.transform);
  expect_refusal({scene_, path("out.tif"), "-srcwin", "640", "0", "5", "5"},
                 "outside the 640 x 640");
  expect_refusal({scene_, path("out.tif"), "-projwin", "-8.1", "52.9", "-8", "52.8"},
                 "-projwin_srs");
}

TEST_F(Stack, AWindowMovesControlPoints) {
  const std::string input = derive("points.tif", {"-gcp", "300", "200", "1", "2", "-gcp", "9", "9",
                                                  "3", "4", "-a_srs", "EPSG:4326"});
  classify(input, {"-srcwin", "290", "180", "30", "30"});
  const Dataset map = open_raster(path("map.tif"));
  EXPECT_EQ(std::pair(map->GetGCPs()->dfGCPPixel, map->GetGCPs()->dfGCPLine),
            std::pair(10.0, 20.0));
}

TEST_F(Stack, ARasterMaskKeepsWhatIsNeitherZeroNorNodata) {
  write_raster(path("in.tif"), GDT_Byte, 5, {{1}, {2}, {3}, {4}, {5}});
  write_raster(path("mask.tif"), GDT_Float32, 4, {{0.1}, {0}, {-9}, {-3}})
      ->GetRasterBand(1)
      ->SetNoDataValue(-9);
  const Map map = classify(path("in.tif"), {"--mask", path("mask.tif")});
  EXPECT_THAT(map.classes, ElementsAre(1, 0, 0, 2, 0));
  EXPECT_EQ(map.report["dropped"]["mask"], 3);
  expect_refusal({path("in.tif"), path("mask.tif"), "--mask", path("mask.tif"), "--overwrite"},
                 "also an input");
}

TEST_F(Stack, AVectorMaskInDegreesKeepsThePixelsWhoseCentersItHolds) {
  // It reaches far beyond the map's projection, and has a hole.
  write_file(path("area.geojson"), R"({"type": "Polygon", "coordinates": [
    [[-170, 0], [-8, 0], [-8, 52.9], [-170, 52.9], [-170, 0]],
    [[-8.2, 52.8], [-8.1, 52.8], [-8.1, 52.7], [-8.2, 52.7], [-8.2, 52.8]]]})");
  const Map map =
      classify(scene_, {"--mask", path("area.geojson"), "--nodata", "none", "--restarts", "1"});
  const Grid grid = map_grid();
  const Reprojection to_degrees =
      reprojection(parse_crs(grid.crs), parse_crs(SRS_WKT_WGS84_LAT_LONG), "");
  int wrong = 0;
  for (std::size_t i = 0; i < map.classes.size(); i += 3) {
    const auto [row, column] = std::div(static_cast<int>(i), 640);
    auto [x, y] = grid.to_ground({column + 0.5, row + 0.5});
    to_degrees->Transform(1, &x, &y);
    const bool inside = x < -8 && y < 52.9 && (x < -8.2 || x > -8.1 || y < 52.7 || y > 52.8);
    wrong += inside == (map.classes[i] == 0) ? 1 : 0;
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_GT(map.report["samples"], 100'000);

  expect_refusal({sample("landsat7_olinda.tif"), path("out.tif"), "--mask", path("area.geojson")},
                 "area.geojson does not overlap");
  write_file(path("point.geojson"), R"({"type": "Point", "coordinates": [-8.1, 52.8]})");
  expect_refusal({scene_, path("out.tif"), "--mask", path("point.geojson")}, "no polygons");
}

TEST_F(Stack, OverlappingPartsOfAMaskJoin) {
  const auto samples_in = [&](const std::string& parts) {
    write_file(path("area.geojson"), R"({"type": "MultiPolygon", "coordinates": [)" + parts + "]}");
    return classify(scene_, {"--mask", path("area.geojson"), "-k", "1"}).report["dropped"]["mask"];
  };
  const std::string large = "[[[-8.3, 52.7], [-8, 52.7], [-8, 52.9], [-8.3, 52.9], [-8.3, 52.7]]]";
  const std::string small = "[[[-8.2, 52.75], [-8.1, 52.75], [-8.1, 52.8], [-8.2, 52.75]]]";
  EXPECT_EQ(samples_in(large + ',' + small), samples_in(large));
}

TEST(SharedCache, KeepsTheLatestWithinItsBudgetAndSharesFailures) {
  SharedCache<char, int> cache(2 * kMebibyte);
  const auto first = cache.find('a', kMebibyte);
  const auto second = cache.find('b', kMebibyte);
  EXPECT_EQ(cache.find('a', kMebibyte), first);
  cache.find('c', kMebibyte);
  EXPECT_EQ(cache.find('a', kMebibyte), first);
  EXPECT_NE(cache.find('b', kMebibyte), second);

  first->read_unless_begun([]() -> int { throw std::range_error(""); });
  first->read_unless_begun([] { return 0; });
  EXPECT_THROW(first->get(), std::range_error);
}

}  // namespace
}  // namespace geocluster::test
