// The same input, options and seed give the same map.

#include <algorithm>
#include <map>

#include "geocluster/tests/support/program.hpp"
#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {
namespace {

class Promise : public ProgramTest {
 protected:
  static void expect_same(const Map& map, const Map& expected) {
    EXPECT_EQ(map.classes, expected.classes);
    for (const char* field : {"classes", "objective", "changes"}) {
      EXPECT_EQ(map.report[field], expected.report[field]);
    }
  }

  const std::string scene_ = sample("sentinel2_ireland.tif");
};

TEST_F(Promise, GivenCentersFollowAPlainLloydPixelForPixel) {
  const std::string input = sample("landsat7_olinda.tif");
  const Table pixels = read_pixels(input);
  const Table start =
      make_table(7, 6, [&](std::size_t j, std::size_t b) { return pixels[j * 17'001][b]; });
  const Map map = classify(
      input, {"--init-centers", write_csv(start), "--max-iterations", "12", "--tolerance", "0"});

  const Table expected = reference_lloyd(pixels, start, 12);
  const Table centers = map.centers();
  ASSERT_THAT(centers, testing::UnorderedElementsAreArray(expected));
  const std::vector<Label> labels = reference_assign(pixels, expected).labels;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    ASSERT_EQ(centers.at(static_cast<std::size_t>(map.classes[i] - 1)), expected[labels[i]]) << i;
  }
  EXPECT_EQ(map.report["iterations"], 12);
  EXPECT_EQ(map.report["converged"], false);
  EXPECT_THAT(map.notes, testing::HasSubstr("not converged"));
}

TEST_F(Promise, AnyThreadCount) {
  const Map expected = classify(scene_, {"--threads", "1"});
  expect_nearest_centers(expected, read_pixels(scene_));
  for (const char* threads : {"2", "7"}) {
    expect_same(classify(scene_, {"--threads", threads}), expected);
  }
}

TEST_F(Promise, AnyFileLayoutOrTypeThatHoldsTheValues) {
  const Map expected = classify(scene_);
  const std::map<std::string, Arguments> layouts{
      {"strips.tif", {"-co", "BLOCKYSIZE=7"}},
      {"bands.tif", {"-co", "INTERLEAVE=BAND", "-co", "TILED=YES", "-co", "BLOCKXSIZE=48"}},
      {"float.tif", {"-ot", "Float32", "-a_nodata", "0"}},
      {"wide.tif", {"-ot", "Int32", "-a_nodata", "0"}},
      {"envi.bil", {"-of", "ENVI", "-co", "INTERLEAVE=BIL"}},
      {"virtual.vrt", {}}};
  for (const auto& [name, options] : layouts) {
    SCOPED_TRACE(name);
    translate(scene_, path(name), options);
    const Map map = classify(path(name));
    // A declared nodata also takes the pixels that are 0 in only some bands.
    if (!std::ranges::contains(options, "-a_nodata")) {
      expect_same(map, expected);
    } else {
      expect_same(map, classify(scene_, {"--nodata", "0"}, "other.tif"));
    }
  }
}

TEST_F(Promise, AnyMemoryBudget) {
  translate(scene_, path("large.tif"),
            {"-outsize", "2000", "1500", "-r", "cubic", "-ot", "Float32", "-co", "TILED=YES"});
  for (const Arguments& fit : {Arguments{"--tolerance", "0.0005"}, {"--sample", "3000"}}) {
    const Map expected = classify(path("large.tif"), fit);
    for (const char* budget : {"8M", "48M"}) {
      Arguments options = fit;
      options.insert(options.end(), {"--memory", budget});
      expect_same(classify(path("large.tif"), options), expected);
    }
  }
}

TEST_F(Promise, EveryMethodAndLabelRuleWithAnyResourcesAndLayout) {
  translate(scene_, path("tiles.tif"),
            {"-outsize", "1500", "1100", "-ot", "Float32", "-co", "TILED=YES"});
  translate(path("tiles.tif"), path("strips.tif"), {});
  for (Arguments options :
       {Arguments{"--method", "isodata", "--split-deviation", "400", "--sample", "all"},
        {"-k", "3-5", "--metric", "angle"},
        {"--pca", "2", "--label", "likelihood"}}) {
    options.insert(options.end(), {"--restarts", "2", "--save-model", path("model.json")});
    const Map expected = classify(path("tiles.tif"), options);
    const std::string model = read_file(path("model.json"));
    options.insert(options.end(), {"--memory", "24M", "--threads", "3"});
    expect_same(classify(path("strips.tif"), options), expected);
    EXPECT_TRUE(read_file(path("model.json")) == model);
  }
}

TEST_F(Promise, GdalsThreadsCannotCorruptABandSubset) {
  translate(scene_, path("bands.tif"),
            {"-co", "INTERLEAVE=BAND", "-co", "TILED=YES", "-co", "COMPRESS=DEFLATE"});
  expect_same(classify(path("bands.tif"), {"-b", "3", "-b", "1", "--config", "GDAL_NUM_THREADS",
                                           "4", "-oo", "NUM_THREADS=4"}),
              classify(scene_, {"-b", "3,1"}));
}

TEST_F(Promise, AnyBudgetWhereGdalResamplesByWindow) {
  translate(scene_, path("in.vrt"), {"-r", "average", "-outsize", "1777", "1311"});
  expect_same(classify(path("in.vrt"), {"--memory", "32M"}), classify(path("in.vrt")));
}

}  // namespace
}  // namespace geocluster::test
