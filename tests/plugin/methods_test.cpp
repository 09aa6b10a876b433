// ISODATA, the choice of k, distances and colours, through the program.

#include <cmath>
#include <numeric>

#include "geocluster/plugin/model/colors.hpp"
#include "geocluster/tests/support/program.hpp"
#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {
namespace {

using testing::HasSubstr;

class Methods : public ProgramTest {
 protected:
  std::string write(const Table& pixels) const {
    write_raster(path("in.tif"), GDT_UInt16, 100, pixels);
    return path("in.tif");
  }

  static void expect_classes_in_turn(const Map& map, std::size_t count) {
    for (std::size_t i = 0; i < map.classes.size(); ++i) ASSERT_EQ(map.classes[i], 1 + i % count);
  }

  const std::string scene_ = sample("landsat7_olinda.tif");
  const Table four_ = blobs(
      {{500, 400, 300}, {900, 1400, 800}, {2500, 2000, 2600}, {4000, 4200, 3900}}, 10'000, 50, 1);
};

TEST_F(Methods, IsodataReportsWhatItDid) {
  const Map map = classify(write(four_), {"--method", "isodata", "-k", "4", "--init-centers",
                                          write_csv({four_[0], four_[4], four_[3], {9e4, 0, 0}})});
  expect_classes_in_turn(map, 4);
  expect_nearest_centers(map, four_);
  EXPECT_EQ(map.report["method"], "isodata");
  EXPECT_EQ(map.report["converged"], true);
  int classes = 4;
  std::set<std::string> types;
  for (const auto& event : map.report["isodata"]["events"]) {
    types.insert(event["type"].get<std::string>());
    classes += event["type"] == "split" ? 1 : -1;
    EXPECT_EQ(event["classes_after"], classes);
  }
  EXPECT_THAT(types, testing::IsSupersetOf({"deletion", "split"}));
}

TEST_F(Methods, IsodatasThresholdsAreInInputUnits) {
  translate(scene_, path("scaled.tif"), {"-a_scale", "0.25"});
  const auto run_with = [&](const std::string& input, const char* split, const char* merge) {
    return classify(input, {"--method", "isodata", "-k", "6", "--split-deviation", split,
                            "--merge-distance", merge});
  };
  const Map map = run_with(scene_, "16", "40");
  EXPECT_FALSE(map.report["isodata"]["events"].empty());
  EXPECT_EQ(run_with(path("scaled.tif"), "4", "10").classes, map.classes);
}

TEST_F(Methods, IsodataKeepsItsBoundsAndNamesACycle) {
  const std::string input = write(four_);
  EXPECT_EQ(classify(input, {"--method", "isodata", "--min-classes", "6"}).centers().size(), 6U);
  EXPECT_EQ(classify(input, {"--method", "isodata", "--max-classes", "3"}).centers().size(), 3U);
  const Map map = classify(input, {"--method", "isodata", "-k", "4", "--split-deviation", "1",
                                   "--merge-distance", "500"});
  EXPECT_EQ(map.report["isodata"]["cycled"], true);
  EXPECT_THAT(map.notes, HasSubstr("cycle"));
  expect_classes_in_turn(map, 4);
}

TEST_F(Methods, AutoFindsFourClassesAndReportsEveryCandidate) {
  const Map map = classify(write(four_), {"-k", "auto"});
  expect_classes_in_turn(map, 4);
  EXPECT_EQ(map.report["k"], 4);
  ASSERT_EQ(map.report["candidates"].size(), 19U);
  const auto& chosen = map.report["candidates"][2];
  EXPECT_NEAR(chosen["squared_error"], map.report["objective"], 1);
  EXPECT_GT(chosen["silhouette"], 0.9);
}

TEST_F(Methods, AChosenKGivesTheMapOfThatK) {
  const Map map = classify(scene_, {"-k", "5-7"});
  EXPECT_EQ(map.classes, classify(scene_, {"-k", map.report["k"].dump()}).classes);
}

TEST_F(Methods, WeightsMultiplySquaredDifferences) {
  expect_nearest_centers(classify(scene_, {"--weights", "1,4,0.25,1,16,1"}), read_pixels(scene_),
                         {1, 4, 0.25, 1, 16, 1});
}

TEST_F(Methods, WeightZeroLeavesTheBandOutWithItsNodata) {
  const std::string input = sample("landsat7_bahamas_rgb_collar.tif");
  const Map map = classify(input, {"--weights", "1,0,1"});
  const Map expected = classify(input, {"-b", "1,3"});
  EXPECT_EQ(map.classes, expected.classes);
  EXPECT_EQ(map.report["classes"], expected.report["classes"]);
  expect_refusal({input, path("out.tif"), "--weights", "1,2"}, "3 band(s) are classified");
}

TEST_F(Methods, PrincipalComponentsAreEigenvectorsAndAllOfThemKeepDistances) {
  const Table pixels = read_pixels(scene_);
  const Table covariance = reference_covariance(pixels);
  const Arguments fixed{"--init-centers", write_csv({pixels[9], pixels[50'000], pixels[122'000]}),
                        "--max-iterations", "0"};
  Arguments options{"--pca", "6", "--save-model", path("model.json")};
  options.insert(options.end(), fixed.begin(), fixed.end());
  const Map map = classify(scene_, options);
  const double objective = classify(scene_, fixed).report["objective"];
  EXPECT_NEAR(map.report["objective"], objective, 1e-6 * objective);

  const Table axes =
      nlohmann::json::parse(read_file(path("model.json")))["preprocessing"]["pca"]["axes"];
  double total = 0;
  for (std::size_t b = 0; b < 6; ++b) total += covariance[b][b];
  for (std::size_t i = 0; i < 6; ++i) {
    const double variance = total * map.report["pca_variance"][i].get<double>();
    for (std::size_t b = 0; b < 6; ++b) {
      EXPECT_NEAR(std::inner_product(axes[i].begin(), axes[i].end(), covariance[b].begin(), 0.0),
                  variance * axes[i][b], 1e-6 * total);
    }
  }
  EXPECT_EQ(classify(scene_, {"--pca", "90%"}).report["pca_variance"].size(), 2U);
  EXPECT_EQ(classify(scene_, {"-b", "1,1,2", "--pca", "3", "--label", "likelihood"})
                .report["pca_variance"]
                .size(),
            2U);
}

TEST_F(Methods, UndeclaredFillThatWouldSwampTheComponentsIsNamed) {
  write_raster(path("in.tif"), GDT_Float32, 3, {{1, 2}, {-3.4e38, -3.4e38}, {5, 3}});
  expect_refusal({path("in.tif"), path("out.tif"), "--pca", "2"}, "--nodata -3.39");
}

TEST_F(Methods, TheAngleIgnoresBrightness) {
  const Table shapes{{1, 1, 3}, {1, 4, 2}, {5, 3, 2}};
  const Table pixels = make_table(3000, 3, [&](std::size_t i, std::size_t b) {
    const std::size_t brightness = 10 + i / 3 * 9;
    return shapes[i % 3][b] * static_cast<double>(brightness);
  });
  expect_classes_in_turn(classify(write(pixels), {"-k", "3", "--metric", "angle"}), 3);
  const Map more = classify(write(pixels), {"-k", "5", "--metric", "angle"});
  EXPECT_EQ(more.report["converged"], true);
  EXPECT_THAT(more.notes, HasSubstr("only 3 distinct direction"));
  const Map unmoved =
      classify(write(pixels), {"--metric", "angle", "--max-iterations", "0", "--init-centers",
                               write_csv({{1, 1, 1}, {9e5, 0, 0}})});
  EXPECT_EQ(unmoved.centers()[1], (std::vector<double>{9e5, 0, 0}));

  classify(write(pixels), {"--metric", "angle", "--init-centers", write_csv({{0, 0, 9}}),
                           "--max-iterations", "0", "--distance", path("angle.tif")});
  EXPECT_NEAR(read_pixels(path("angle.tif"))[1][0], std::acos(2 / std::sqrt(21.0)), 1e-6);
}

TEST_F(Methods, ColorsResembleTheImage) {
  const Table colors{{10, 20, 120}, {30, 130, 40}, {220, 190, 120}};
  write_raster(path("rgb.tif"), GDT_Byte, 3, colors);
  const Map picture = classify(path("rgb.tif"));
  EXPECT_EQ(picture.report["classes"][0]["color"], "#0a1478");
  EXPECT_EQ(picture.report["classes"][2]["color"], "#dcbe78");

  write_raster(path("deep.tif"), GDT_UInt16, 3,
               {{1100, 1200, 2200}, {1300, 2300, 1400}, {3200, 2000, 1500}});
  const Map map = classify(path("deep.tif"), {"--rgb", "1,2,3"});
  for (std::size_t j = 0; j < 3; ++j) {
    const Color color =
        parse_hex(map.report["classes"][j]["color"].get<std::string>()).value_or(Color{});
    EXPECT_EQ(std::ranges::max_element(color) - color.begin(), 2 - j);
  }
}

TEST_F(Methods, AColorThatAllClassesShareIsNotTakenForHaze) {
  write_raster(path("fields.tif"), GDT_UInt16, 2, {{429, 638, 301}, {300, 900, 280}});
  const Map map = classify(path("fields.tif"), {"--rgb", "1,2,3"});
  const Color color =
      parse_hex(map.report["classes"][0]["color"].get<std::string>()).value_or(Color{});
  EXPECT_GT(color[1], std::max(color[0], color[2]));
}

TEST_F(Methods, ColorsStayApartWhereTheImageIsDull) {
  for (const std::size_t count : {2U, 16U, 60U, 255U}) {
    Model model;
    for (const auto& center : random_integers(count, 3, 100, 103, count)) {
      model.classes.push_back({.center = center});
    }
    model.number_classes();
    color_classes(model, TrueColor{{0, 1, 2}, true});
    Table taken{{-99, -99, -99}};
    for (const ModelClass& entry : model.classes) {
      const std::vector<double> color(entry.color.begin(), entry.color.end());
      ASSERT_GT(std::sqrt(reference_assign({color}, taken).squared_error), count <= 16 ? 35 : 13);
      taken.push_back(color);
    }
  }
}

}  // namespace
}  // namespace geocluster::test
