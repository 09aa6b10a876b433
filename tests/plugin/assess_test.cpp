#include <fmt/format.h>

#include "geocluster/tests/support/maps.hpp"

namespace geocluster::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Assess : public MapTest {
 protected:
  Assess() {
    for (int i = 0; i < 600; ++i) {
      const int known = truth.values.emplace_back(1 + (i / 7 + i / 50) % 4);
      clusters.values.push_back(1 + (2 * known + (i % 5 == 0 ? 1 : 0) + (i % 11 == 0 ? 3 : 0)) % 6);
    }
    map = write_map(clusters, "map.tif");
    reference = write_map(truth, "truth.tif");
  }

  json assess(const std::string& against, const Arguments& options = {}) {
    outcome =
        run(Arguments{"assess", map, against, "--report", path("a.json"), "--overwrite"} + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(read_file(path("a.json")))["accuracy"];
  }

  Plane truth{30, {}};
  Plane clusters{30, {}};
  std::string map;
  std::string reference;
  Outcome outcome;
};

TEST_F(Assess, AgreesWithScikitLearn) {
  // From sklearn.metrics 1.9.1.
  const json scores = assess(reference);
  EXPECT_EQ(scores["confusion"],
            json::parse("[[0,0,0,0], [7,143,3,13], [3,12,153,2], [117,3,12,132]]"));
  EXPECT_NEAR(scores["overall_accuracy"], 0.7133333333333334, 1e-14);
  EXPECT_NEAR(scores["kappa"], 0.6126184291527155, 1e-14);
  EXPECT_NEAR(scores["adjusted_rand_index"], 0.4815351615937024, 1e-14);
  EXPECT_NEAR(scores["mutual_information"], 0.8337250593586081, 1e-14);
  EXPECT_NEAR(scores["normalized_mutual_information"], 0.5521343321959744, 1e-14);
  EXPECT_NEAR(scores["classes"][1]["producers_accuracy"], 0.9050632911392406, 1e-14);
  EXPECT_NEAR(scores["classes"][1]["users_accuracy"], 0.8614457831325302, 1e-14);
  EXPECT_EQ(scores["classes"][1]["map_classes"], json({5, 6}));
  EXPECT_TRUE(scores["classes"][0]["users_accuracy"].is_null());
  EXPECT_THAT(outcome.out, HasSubstr("71.3% of 600 pixels"));
  EXPECT_THAT(outcome.err, HasSubstr("matched and scored on the same pixels"));

  const json same = assess(reference, {"--match", "same"});
  EXPECT_NEAR(same["overall_accuracy"], 0.06666666666666667, 1e-14);
  EXPECT_NEAR(same["kappa"], -0.14279494993469743, 1e-14);
  EXPECT_EQ(same["matched_on_same_samples"], false);
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Assess, TakesAReferenceInAnyFormGridAndCrs) {
  const json expected = assess(reference)["confusion"];
  warp(reference, path("fine.tif"), {"-t_srs", "EPSG:4326", "-ts", "400", "300"});
  succeed("polygonize", reference, {}, "areas.gpkg");
  convert(path("areas.gpkg"), path("areas.shp"), {"-t_srs", "EPSG:3857"});
  std::string points = "x;y;cover\n0;0;1\n";
  for (int i = 0; i < 600; ++i) {
    points += fmt::format("{};{};{}\n", 600001 + i % 30 * 10, 4299991 - i / 30 * 10,
                          truth.at(i % 30, i / 30));
  }
  convert(write("points.csv", points), path("points.geojson"),
          {"-s_srs", "EPSG:32630", "-t_srs", "EPSG:4326", "-dialect", "sqlite", "-sql",
           "SELECT MakePoint(x + 0, y + 0), cover FROM points"});
  for (const char* name : {"fine.tif", "areas.gpkg", "areas.shp", "points.geojson", "points.csv"}) {
    EXPECT_EQ(assess(path(name))["confusion"], expected) << name;
  }
  EXPECT_THAT(outcome.err, HasSubstr("1 points of " + path("points.csv") + " lie outside the map"));
}

TEST_F(Assess, LeavesOutAndCountsWhatCannotBeCompared) {
  map = write_map({4, {1, 1, 2, 0}}, "map.tif");
  const auto box = [](int left, int right, const char* name) {
    return fmt::format(
        "\"POLYGON (({0} 4299990, {1} 4299990, {1} 4300000, {0} 4300000, {0} 4299990))\",{2}\n",
        600000 + 10 * left, 600000 + 10 * right, name);
  };
  const json scores = assess(write(
      "areas.csv", "WKT,kind\n" + box(0, 2, "wood") + box(1, 4, "field") + box(2, 3, "field")));
  EXPECT_EQ(scores["samples"], 2);
  EXPECT_EQ(scores["left_out"], json::parse(R"({"on_nodata": 1, "outside": 0, "contested": 1})"));
  EXPECT_EQ(scores["classes"][0]["name"], "field");
  EXPECT_EQ(scores["adjusted_rand_index"], 1);
}

TEST_F(Assess, SavesATableThatRefineAndAssessApply) {
  // Class 0 of the reference is the map's nodata, and class 2 of the map meets no reference.
  map = write_map({5, {1, 1, 3, 2, 0}}, "map.tif");
  write_raster(reference, GDT_Byte, 5, {{0}, {0}, {2}, {9}, {0}})
      ->GetRasterBand(1)
      ->SetNoDataValue(9);
  const json matched = assess(reference, {"--save-recode", path("table.csv")});
  const json applied = assess(reference, {"--recode", path("table.csv")});
  EXPECT_EQ(applied["confusion"], matched["confusion"]);
  EXPECT_EQ(applied["match"], "same");
  EXPECT_THAT(make("refine", map, {"--recode", path("table.csv")}).map.values,
              testing::ElementsAre(0, 0, 2, 3, 255));
}

TEST_F(Assess, MatchesNamesWhereTheReferenceHasNoNumbers) {
  make("refine", write_map({2, {1, 2}}), {"--recode", write("names.csv", "1,1,Wood\n2,2,Field\n")});
  const std::string points =
      write("points.csv", "x,y,class\n600005,4299995,wood\n600015,4299995,field\n");
  expect_failure({"assess", map, points, "--match", "same"}, "no class of the map has one of them");
  map = path("out.tif");
  EXPECT_EQ(assess(points, {"--match", "same"})["overall_accuracy"], 1);
}

TEST_F(Assess, ReadsNamesInAnyCaseAndEncoding) {
  const std::string points = write(
      "p.csv", "x,y,class\n600005,4299995,Water\n600005,4299995,WATER\n600095,4299995,for\xEAt\n");
  const json classes = assess(points, {"-oo", "ENCODING=CP1252"})["classes"];
  ASSERT_EQ(classes.size(), 2U);
  EXPECT_EQ(classes[0]["name"], "forêt");
  EXPECT_EQ(classes[1]["name"], "Water");
}

TEST_F(Assess, RefusesWhatItCannotCompare) {
  expect_failure({"assess", map}, "MAP REFERENCE", 2);
  expect_failure({"assess", map, write("p.csv", "x,y,class\n1,2,3\n1,2,4\n1,2,?\n")},
                 "except for \"?\"");
  expect_failure({"assess", map, write("p.csv", "x,y,class\n1,2,3\n")}, "none of the points");
  expect_failure({"assess", map, write("p.csv", "x,y,a,b\n1,2,3,4\n")}, "--reference-field");
  expect_failure({"assess", map, write("p.csv", "WKT,a\n\"LINESTRING (0 0, 1 1)\",4\n")}, "buffer");
  expect_failure({"assess", map, write_image(1, {{0.5}}, GDT_Float32)}, "whole numbers");
}

using AssessRealScenes = DataTest;

TEST_F(AssessRealScenes, ScoresIndianPinesAsScikitLearnsKMeansDoes) {
  const Map map =
      classify(data("hyperspectral/indian_pines.tif"),
               {"-k", "16", "--reference", data("hyperspectral/indian_pines_labels.tif")});
  EXPECT_EQ(map.report["accuracy"]["samples"], 10249);
  EXPECT_NEAR(map.report["accuracy"]["normalized_mutual_information"], 0.427, 0.02);
}

}  // namespace
}  // namespace geocluster::test
