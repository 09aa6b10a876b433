// k-medoids and affinity propagation on rasters.

#include <cmath>

#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

class PairwiseRaster : public ProgramTest {
 protected:
  const std::string scene_ = sample("landsat7_olinda.tif");
};

TEST_F(PairwiseRaster, EachPixelTakesTheNearestMedoidByItsMetric) {
  const Table pixels = read_pixels(scene_);
  for (const auto& [metric, power] : {std::pair("euclidean", 2), {"manhattan", 1}}) {
    const Map map = classify(scene_, {"--method", "kmedoids", "-k", "5", "--metric", metric,
                                      "--sample", "3000", "--save-model", path("m.json")});
    const Table centers = map.centers();
    for (const auto& center : centers) EXPECT_NE(std::ranges::find(pixels, center), pixels.end());
    double sum = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      std::vector<double> terms(centers.size());
      for (std::size_t j = 0; j < centers.size(); ++j) {
        for (std::size_t b = 0; b < pixels[i].size(); ++b) {
          terms[j] += std::pow(std::abs(pixels[i][b] - centers[j][b]), power);
        }
      }
      ASSERT_EQ(terms.at(static_cast<std::size_t>(map.classes[i] - 1)), std::ranges::min(terms));
      sum += std::pow(std::ranges::min(terms), 1.0 / power);
    }
    EXPECT_NEAR(map.report["objective"], sum, 1e-9 * sum);
    EXPECT_EQ(map.report["pairwise"]["fit"], "sampled");
    EXPECT_EQ(nlohmann::json::parse(read_file(path("m.json")))["classes"][0]["count"],
              map.report["classes"][0]["count"]);

    const Map again = classify(scene_, {"--model", path("m.json")});
    EXPECT_EQ(again.classes, map.classes);
    EXPECT_EQ(again.report["objective"], map.report["objective"]);
  }
}

TEST_F(PairwiseRaster, AffinityGivesAUsableNumberOfClassesUnasked) {
  for (const char* name : {"landsat7_olinda.tif", "sentinel2_ireland.tif", "naip_rgbn.tif"}) {
    const Map map = classify(sample(name), {"--method", "affinity"});
    EXPECT_THAT(map.report["classes"].size(), testing::AllOf(testing::Ge(5U), testing::Le(25U)))
        << name;
    EXPECT_EQ(map.report["converged"], true);
  }
}

TEST_F(PairwiseRaster, AStrayValueTakesOneClassAndLeavesTheRest) {
  Table pixels = first_rows(read_pixels(scene_), 3000);
  pixels[5].assign(6, -3e6);
  write_raster(path("in.tif"), GDT_Float32, 100, pixels);
  const Map map = classify(path("in.tif"), {"--method", "affinity"});
  EXPECT_EQ(map.report["classes"][0]["count"], 1);
  EXPECT_THAT(map.report["classes"].size(), testing::AllOf(testing::Ge(5U), testing::Le(30U)));
}

TEST_F(PairwiseRaster, RepeatedValuesAreEachAClass) {
  for (const std::vector<double>& values : Table{{7}, {10, 11, 200}}) {
    write_raster(path("in.tif"), GDT_Byte, 30, make_table(900, 1, [&](std::size_t i, std::size_t) {
                   return values[i % values.size()];
                 }));
    for (const char* method : {"affinity", "kmedoids"}) {
      const Map map = classify(path("in.tif"), {"--method", method});
      for (std::size_t i = 0; i < map.classes.size(); ++i) {
        ASSERT_EQ(map.classes[i], 1 + i % values.size());
      }
      EXPECT_EQ(map.report["converged"], true);
    }
  }
}

TEST_F(PairwiseRaster, NeitherResourcesNorTilingChangeTheMap) {
  translate(scene_, path("tiled.tif"),
            {"-co", "TILED=YES", "-co", "BLOCKXSIZE=64", "-co", "BLOCKYSIZE=64"});
  for (Arguments options : {Arguments{"--method", "kmedoids", "--metric", "angle"},
                            {"--method", "affinity", "--metric", "gower", "-k", "6"}}) {
    options.insert(options.end(), {"--sample", "1500"});
    const Map expected = classify(scene_, options);
    options.insert(options.end(), {"--threads", "3", "--memory", "64M"});
    const Map map = classify(path("tiled.tif"), options);
    EXPECT_EQ(map.classes, expected.classes);
    EXPECT_EQ(map.report["objective"], expected.report["objective"]);
  }
}

TEST_F(PairwiseRaster, AllPixelsAreRefusedIfTheirMessagesCannotFit) {
  expect_refusal(
      {scene_, path("map.tif"), "--method", "affinity", "--sample", "all", "--memory", "100M"},
      "lower --sample");
}

}  // namespace
}  // namespace geocluster::test
