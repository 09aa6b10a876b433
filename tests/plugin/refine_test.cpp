#include <gdal_rat.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "geocluster/tests/support/maps.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;

class Refine : public MapTest {
 protected:
  /// Large regions stay, and the only small ones left are the islands that were counted.
  void expect_sieved(const Plane& before, std::size_t least, const Arguments& more = {}) const {
    const auto [after, report, notes] =
        make("refine", write_map(before), Arguments{"--min-size", std::to_string(least)} + more);
    for (const auto& region : regions_of(before)) {
      const auto stays = [&](std::size_t i) { return after.values[i] == before.values[i]; };
      ASSERT_TRUE(region.size() < least || std::ranges::all_of(region, stays));
    }
    EXPECT_TRUE(std::ranges::equal(before.values, after.values,
                                   [](int a, int b) { return (a == 0) == (b == 0); }));
    std::size_t islands = 0;
    for (const auto& region : regions_of(after)) {
      if (region.size() >= least) continue;
      ASSERT_TRUE(is_island(after, region)) << "at pixel " << region.front();
      ++islands;
    }
    EXPECT_EQ(report["sieve"]["islands"], islands);
    EXPECT_EQ(notes.contains("islands in nodata"), islands > 0);
    for (const auto& entry : report["classes"]) {
      EXPECT_EQ(entry["count"], std::ranges::count(after.values, entry["id"].get<int>()));
    }
  }

  Plane recode(const std::string& table) const {
    return make("refine", write_map({2, {1, 2, 3, 0}}), {"--recode", write("table.csv", table)})
        .map;
  }
};

Plane naive_majority(const Plane& map, int radius) {
  Plane filtered{map.width, {}};
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width; ++x) {
      std::map<int, int> votes;
      for (int i = -radius; i <= radius; ++i) {
        for (int j = -radius; j <= radius; ++j) ++votes[map.at(x + i, y + j)];
      }
      votes.erase(0);
      int best = map.at(x, y);
      for (const auto& [value, count] : votes) {
        if (best != 0 && count > votes.at(best)) best = value;
      }
      filtered.values.push_back(best);
    }
  }
  return filtered;
}

TEST_F(Refine, LeavesNoSmallRegionButIslands) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const auto n = static_cast<int>(seed);
    expect_sieved(random_map({1 + 7 * (n - 1), 60 - 7 * n}, 1 + n % 4, n % 2 == 0, 0.4, seed),
                  2 + seed * seed);
  }
}

TEST_F(Refine, LeavesNoSmallRegionAtTheSeamsOfStrips) {
  expect_sieved(random_map({900, 700}, 2, true, 0.1, 1), 12);
  // These reach over several strips, which are 7 rows high.
  expect_sieved(random_map({20000, 40}, 9, true, 0.05, 2), 400);
}

TEST_F(Refine, LeavesNoSmallRegionWhenItGoesByAnImage) {
  // So many bands make the strips thin.
  const Plane map = random_map({150, 120}, 4, true, 0.2, 3);
  const std::string image =
      write_image(150, random_integers(map.values.size(), 256, 0, 255, 4), GDT_Byte);
  expect_sieved(map, 30, {"--image", image, "--image-nodata", "0"});
}

TEST_F(Refine, JoinsTheLongestBorderOrTheNearestSpectrum) {
  const std::string map = write_map({4, {1, 1, 1, 2, 1, 1, 3, 2, 1, 1, 1, 2}});
  const std::string image = write_image(
      4, make_table(12, 2, [](std::size_t i, auto) { return i % 4 == 3 || i == 6 ? 900 : 100; }));
  EXPECT_EQ(make("refine", map, {"--min-size", "2"}).map.at(2, 1), 1);
  EXPECT_EQ(make("refine", map, {"--min-size", "2", "--image", image}).map.at(2, 1), 2);
}

TEST_F(Refine, FiltersByMajorityAsAPlainLoopDoes) {
  for (const auto& [size, classes, radius] :
       {std::tuple(Size{700, 300}, 3, 1), {{40, 30}, 60, 1}, {{50, 9}, 5, 3}, {{2, 3}, 2, 15}}) {
    const Plane map = random_map(size, classes, true, 0.1, 5);
    EXPECT_EQ(make("refine", write_map(map), {"--majority", std::to_string(2 * radius + 1)}).map,
              naive_majority(map, radius));
  }
}

TEST_F(Refine, GivesOneMapForAnyLayoutThreadsAndMemory) {
  const Plane map = random_map({900, 700}, 6, true, 0.2, 6);
  const std::string input = write_map(map);
  const std::string image =
      write_image(900, random_clouds(SampleType::kFloat32, map.values.size(), 2, 7), GDT_Float32);
  const Arguments steps{"--majority", "3", "--min-size", "15", "--image"};
  const Plane expected = make("refine", input, steps + Arguments{image}).map;
  for (const auto& [own, its_image] : std::views::zip(other_layouts(input), other_layouts(image))) {
    EXPECT_EQ(make("refine", own.first, steps + Arguments{its_image.first} + own.second).map,
              expected);
  }
}

TEST_F(Refine, KeepsTheLegendAndTheGridAndCountsAgain) {
  classify(sample("landsat7_bahamas_rgb_collar.tif"), {"-k", "5"});
  const std::string table = write("table.csv", "from,to,name,color\n1,1,Sea,#0000ff\n2,1\n5,300\n");
  const Plane cleaned = make("refine", path("map.tif"), {"--recode", table, "--min-size", "9"}).map;

  const Dataset before = open_raster(path("map.tif"));
  const Dataset after = open_raster(path("out.tif"));
  EXPECT_EQ(geotransform_of(*after), geotransform_of(*before));
  EXPECT_TRUE(after->GetSpatialRef()->IsSame(before->GetSpatialRef()));
  GDALRasterBand& band = *after->GetRasterBand(1);
  EXPECT_EQ(band.GetNoDataValue(), 0);
  const auto color = [](const Dataset& map, int id) {
    const GDALColorEntry& entry = *map->GetRasterBand(1)->GetColorTable()->GetColorEntry(id);
    return std::array{entry.c1, entry.c2, entry.c3};
  };
  EXPECT_THAT(color(after, 1), ElementsAre(0, 0, 255));
  EXPECT_EQ(color(after, 3), color(before, 3));
  EXPECT_EQ(color(after, 300), color(before, 5));
  EXPECT_STREQ(band.GetCategoryNames()[1], "Sea");
  EXPECT_STREQ(band.GetCategoryNames()[300], "Class 5");
  ASSERT_NE(band.GetDefaultRAT(), nullptr);
  const GDALRasterAttributeTable& rows = *band.GetDefaultRAT();
  ASSERT_EQ(rows.GetRowCount(), 4);
  for (int row = 0; row < 4; ++row) {
    EXPECT_EQ(rows.GetValueAsDouble(row, rows.GetColOfUsage(GFU_PixelCount)),
              std::ranges::count(cleaned.values, rows.GetValueAsInt(row, 0)));
  }
}

TEST_F(Refine, KeepsAnotherProgramsTableThroughAMergeAndAnotherFormat) {
  const std::string map = write_map({3, {11, 21, 22}});
  write("in.tif.aux.xml", R"(<PAMDataset><PAMRasterBand band="1"><GDALRasterAttributeTable>
    <FieldDefn index="0"><Name>VALUE</Name><Type>0</Type><Usage>0</Usage></FieldDefn>
    <FieldDefn index="1"><Name>Land cover</Name><Type>2</Type><Usage>0</Usage></FieldDefn>
    <FieldDefn index="2"><Name>Opacity</Name><Type>0</Type><Usage>9</Usage></FieldDefn>
    <Row index="0"><F>11</F><F>Water</F><F>255</F></Row>
    <Row index="1"><F>21</F><F>Park</F><F>255</F></Row>
    <Row index="2"><F>22</F><F>Town</F><F>255</F></Row>
    </GDALRasterAttributeTable></PAMRasterBand></PAMDataset>)");
  succeed("refine", map, {"--recode", write("table.csv", "21,22,,#ff0000\n11,11,,#0000ff")},
          "out.img");
  const Dataset written = open_raster(path("out.img"));
  const GDALColorEntry& town = *written->GetRasterBand(1)->GetColorTable()->GetColorEntry(22);
  EXPECT_THAT((std::array{town.c1, town.c2, town.c3, town.c4}), ElementsAre(255, 0, 0, 255));
  succeed("polygonize", path("out.img"), {}, "out.gpkg");
  const ReadLayer layer(path("out.gpkg"));
  EXPECT_THAT(layer.texts("name"), ElementsAre("Water", "Town"));
  EXPECT_THAT(layer.texts("color"), ElementsAre("#0000ff", "#ff0000"));
}

TEST_F(Refine, ReadsTablesAsPeopleSaveThem) {
  for (const char* table :
       {"1,5\n2,5\n", "from,to\r\n1,5\r\n\r\n2,5", "sep=;\nto;from\n5;1\n5;2\n",
        "\uFEFFOld;New;Label\n1;5;A, B\n2;5;\n;;\n", "name\tTo\tFrom\nx\t5\t1\nx\t5\t2\n",
        "\"1\", 5.0\n 2 ,5,\"A \"\"B\"\"\",fc0\n", "1 5\n2 5\n"}) {
    EXPECT_THAT(recode(table).values, ElementsAre(5, 5, 3, 0)) << table;
  }
  EXPECT_THAT(recode("1,2\n2,1\n3,-7\n").values, ElementsAre(2, 1, -7, 0));
  EXPECT_THAT(recode("1,nodata\n2,0\n").values, ElementsAre(0, 0, 3, 0));
}

TEST_F(Refine, MovesNodataAsideForAClassThatIsNamed) {
  EXPECT_THAT(recode("1,0,Land\n").values, ElementsAre(0, 2, 3, 255));
  EXPECT_EQ(open_raster(path("out.tif"))->GetRasterBand(1)->GetNoDataValue(), 255);
}

TEST_F(Refine, KeepsTheTypeOfAnyMap) {
  for (const GDALDataType type : {GDT_Int16, GDT_Int32, GDT_Int64, GDT_Float32}) {
    write_raster(path("in.tif"), type, 5, {{-300}, {-300}, {7}, {0}, {0}});
    EXPECT_THAT(make("refine", path("in.tif"), {"--min-size", "2"}).map.values,
                ElementsAre(-300, -300, -300, 0, 0));
    EXPECT_EQ(open_raster(path("out.tif"))->GetRasterBand(1)->GetRasterDataType(), type);
  }
}

TEST_F(Refine, RefusesWhatItCannotDo) {
  const std::string map = write_map({2, {1, 2}});
  const auto refuses = [&](const std::string& input, const Arguments& options, const char* cause,
                           int status) {
    expect_failure(Arguments{"refine", input, path("out.tif")} + options, cause, status);
  };
  refuses(map, {}, "say what to do", 2);
  refuses(map, {"--majority", "4"}, "odd", 2);
  refuses(map, {"--majority", "3", "--dissolve"}, "--dissolve needs --polygons", 2);
  refuses(write_image(1, {{1, 2}}), {"--majority", "3"}, "choose it with -b", 1);
  refuses(write_image(1, {{0.5}}, GDT_Float32), {"--majority", "3"}, "whole numbers", 1);
  for (const auto& [table, cause] : {std::pair("1,2\n1,3\n", "line 2"),
                                     {"from,to\n1,\n", "or nodata"},
                                     {"1,2,Forest, dense\n", "double quotes"},
                                     {"from,to\n", "no rows"}}) {
    refuses(map, {"--recode", write("table.csv", table)}, cause, 1);
  }
  expect_failure({"refine", map, map, "--majority", "3", "--overwrite"}, "is also an input");
}

TEST_F(Refine, InClassifyIsTheSameAsAfterIt) {
  const std::string scene = sample("landsat7_olinda.tif");
  const Arguments steps{"--majority", "3", "--min-size", "12"};
  classify(scene, {"-k", "6", "--save-model", path("model.json")});
  const Plane expected = make("refine", path("map.tif"), steps + Arguments{"--image", scene}).map;
  for (const Arguments& fit : {Arguments{"-k", "6"}, {"--model", path("model.json")}}) {
    const Map direct =
        classify(scene, fit + steps + Arguments{"--polygons", path("map.shp")}, "direct.img");
    EXPECT_EQ(direct.classes, expected.values);
    EXPECT_EQ(direct.report["classes"][0]["count"], std::ranges::count(expected.values, 1));
    EXPECT_EQ(burn(ReadLayer(path("map.shp")), "class", scene), expected);
  }
}

}  // namespace
}  // namespace geocluster::test
