// Real band files and time series, from the folder that GEOCLUSTER_TEST_DATA names.

#include <algorithm>
#include <numeric>

#include "geocluster/tests/support/formats.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

namespace fs = std::filesystem;

class RealScenes : public DataTest {
 protected:
  /// Those whose names hold `part`, sorted as a shell would.
  Arguments files_in(const std::string& folder, const std::string& part) const {
    Arguments files;
    for (const fs::path& file : fs::directory_iterator(data("raster/" + folder))) {
      if (file.filename().string().contains(part) && file.extension() != ".xml") {
        files.push_back(file);
      }
    }
    std::ranges::sort(files);
    return files;
  }

  Map classify_all(const Arguments& files) const {
    return classify(files.front(), {files.begin() + 1, files.end()});
  }
};

TEST_F(RealScenes, BandsAtSeveralResolutionsGiveTheMapOfGdalsStack) {
  if (lacks_format_of(".jp2")) GTEST_SKIP() << kLacksFormat;
  for (const auto& [folder, side] :
       {std::pair{"sentinel2_patch_10_20_60m", 120U}, {"sentinel2_virginia_jp2", 720U}}) {
    const Arguments files = files_in(folder, "B");
    stack_virtually(files, path("stack.vrt"));
    const Map map = classify_all(files);
    EXPECT_EQ(map.classes.size(), side * side);
    expect_nearest_centers(map, read_pixels(path("stack.vrt")));
    EXPECT_EQ(classify(data(std::string("raster/") + folder)).report["bands"].size(), files.size());
  }
}

TEST_F(RealScenes, APixelThatLacksOneBandHasNoClass) {
  const Map map = classify_all(files_in("landsat7_nc", "lsat7"));
  EXPECT_EQ(map.nodata().size(), 81'535U);
  EXPECT_EQ(map.report["dropped"]["nodata"], 81'535);
}

TEST_F(RealScenes, CloudsAndSwathEdgesAreLeftOut) {
  if (lacks_format_of(".jp2")) GTEST_SKIP() << kLacksFormat;
  Arguments files = files_in("sentinel2_ireland_jp2", "T29");
  stack_virtually(files, path("stack.vrt"));
  const Table pixels = read_pixels(path("stack.vrt"));
  files.emplace_back("--mask-clouds");
  const Map map = classify_all(files);
  EXPECT_EQ(map.report["bands"].size(), 11U);
  const std::set<double> clear{2, 4, 5, 6, 7, 11};
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    ASSERT_EQ(map.classes[i] > 0,
              std::ranges::min(pixels[i]) > 0 && clear.contains(pixels[i].back()));
  }
}

TEST_F(RealScenes, EachTimeStepIsABand) {
  if (lacks_format_of(".nc")) GTEST_SKIP() << kLacksFormat;
  const std::string file = data("raster/bcsd_obs_1999.nc");
  const Map map = classify(file, {"--subdataset", "pr,tas", "-b", "tas"});
  EXPECT_EQ(map.report["bands"][0]["description"], "tas time=17927");
  expect_nearest_centers(map, read_pixels("NETCDF:" + file + ":tas"));
  // It names no coordinate system, but its axes are in degrees.
  EXPECT_EQ(classify(data("raster/landsat7_nc/lsat7_2000_10.tif"), {"NETCDF:" + file + ":pr"})
                .report["bands"]
                .size(),
            13U);
}

TEST_F(RealScenes, LikelihoodLabelsEveryHyperspectralPixel) {
  const std::string file = data("hyperspectral/indian_pines.tif");
  const Map nearest =
      classify(file, {"-k", "40", "--restarts", "1", "--save-model", path("model.json")});
  const Map likely = classify(file, {"--model", path("model.json"), "--label", "likelihood"});
  EXPECT_THAT(likely.nodata(), testing::IsEmpty());
  const double same =
      std::transform_reduce(likely.classes.begin(), likely.classes.end(), nearest.classes.begin(),
                            0.0, std::plus(), std::equal_to());
  EXPECT_GT(same / (145 * 145), 0.8);
}

}  // namespace
}  // namespace geocluster::test
