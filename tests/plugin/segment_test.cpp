#include <algorithm>
#include <cmath>
#include <ranges>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/raster_source.hpp"
#include "geocluster/plugin/segments/filters.hpp"
#include "geocluster/plugin/segments/segmenter.hpp"
#include "geocluster/tests/support/maps.hpp"

namespace geocluster::test {
namespace {

class Segment : public MapTest {
 protected:
  /// Ids run from 1 with no gap, and each is one region of the least size, or an island.
  Made segment(const std::string& image, const Arguments& options = {}) const {
    Made made = make("segment", image, options);
    const auto regions = regions_of(made.map);
    std::set<int> ids;
    for (const auto& region : regions) {
      ids.insert(made.map.values[region.front()]);
      EXPECT_TRUE(region.size() >= made.report["min_size"] || is_island(made.map, region));
    }
    EXPECT_EQ(made.notes.contains("islands"),
              std::ranges::min(regions, {}, &std::vector<std::size_t>::size).size() <
                  made.report["min_size"]);
    EXPECT_EQ(made.report["segments"], regions.size());
    EXPECT_EQ(ids.size(), regions.size());
    EXPECT_EQ(*ids.rbegin(), std::ssize(ids));
    return made;
  }

  /// Three bands, which tell the classes of `map` apart.
  static Table picture_of(const Plane& map, int noise) {
    Table pixels = random_integers(map.values.size(), 3, 0, noise, 1);
    for (const auto& [pixel, value] : std::views::zip(pixels, map.values)) {
      for (double& band : pixel) band = value == 0 ? 0 : band + 500 * value;
    }
    return pixels;
  }

  /// Slanted fields, which cross the blocks' borders.
  static Plane fields(Size size) {
    Plane map{size.width, {}};
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        map.values.push_back(1 + (x + y / 3) / 90 % 2 + y / 70 % 2 * 2);
      }
    }
    return map;
  }
};

TEST_F(Segment, GivesConnectedRegionsOfTheLeastSizeAndLeavesNodataOut) {
  for (const auto& [size, least] : {std::pair(Size{600, 530}, "20"),
                                    {{257, 300}, "1"},
                                    {{1, 700}, "7"},
                                    {{700, 1}, "7"},
                                    {{520, 290}, "5000"}}) {
    const Plane map = random_map(size, 2, true, 0.5, 2);
    const Plane ids =
        segment(write_image(size.width, picture_of(map, 400)), {"--min-size", least}).map;
    EXPECT_TRUE(std::ranges::equal(map.values, ids.values,
                                   [](int a, int b) { return (a == 0) == (b == 0); }));
  }
}

TEST_F(Segment, FindsPlantedFieldsWhole) {
  const Plane map = fields({610, 560});
  const Arguments options{"--min-size", "1", "--coarseness", "100"};
  EXPECT_EQ(regions_of(segment(write_image(610, picture_of(map, 40)), options).map),
            regions_of(map));
}

TEST_F(Segment, ShowsNoSeam) {
  constexpr int kSide = 1100;
  const Plane ids =
      segment(write_image(kSide, random_integers(Size{kSide, kSide}.pixels(), 3, 1, 999, 3))).map;
  // Borders in all, by the distance of their column or row from a block's side.
  std::array<double, 256> borders{};
  for (int line = 32; line < 32 + 1024; ++line) {
    for (int i = 0; i < kSide; ++i) {
      borders.at(static_cast<std::size_t>(line % 256)) +=
          (ids.at(line, i) != ids.at(line - 1, i) ? 1 : 0) +
          (ids.at(i, line) != ids.at(i, line - 1) ? 1 : 0);
    }
  }
  const double usual = std::ranges::fold_left(borders, 0.0, std::plus()) / 256;
  EXPECT_THAT(borders, testing::Each(testing::DoubleNear(usual, 0.12 * usual)));
}

TEST_F(Segment, MakesOneSegmentOfAConstantImageAndCopesWithACheckerboard) {
  constexpr std::size_t kSide = 601;
  const auto image = [&](const std::function<double(std::size_t, std::size_t)>& value) {
    return write_image(kSide, make_table(kSide * kSide, 2, value));
  };
  EXPECT_EQ(segment(image([](auto, auto) { return 7; })).report["segments"], 1);
  segment(image([](std::size_t i, auto) { return i % 2; }));
}

TEST_F(Segment, GivesOneMapForAnyUnitsLayoutThreadsAndMemory) {
  const std::string scene = sample("sentinel2_ireland.tif");
  translate(scene, path("in.tif"), {});
  for (const Arguments& filters : {Arguments{}, {"--smooth", "3", "--texture", "5"}}) {
    const Arguments options = filters + Arguments{"--statistics", path("table.csv")};
    const Plane expected = segment(scene, options).map;
    const std::string table = read_file(path("table.csv"));
    for (const auto& [copy, resources] : other_layouts(path("in.tif"))) {
      EXPECT_EQ(make("segment", copy, options + resources).map, expected);
      EXPECT_EQ(read_file(path("table.csv")), table);
    }
  }
  Table pixels = read_pixels(sample("landsat7_olinda.tif"));
  const Plane expected = segment(write_image(349, pixels)).map;
  for (auto& pixel : pixels) {
    for (double& band : pixel) band *= 0x1p-40;
  }
  EXPECT_EQ(segment(write_image(349, pixels, GDT_Float32)).map, expected);
}

TEST_F(Segment, MeasuresEachSegment) {
  const Table pixels = picture_of(random_map({300, 270}, 3, true, 0.9, 4), 300);
  const std::string image = write_image(300, pixels);
  const Plane ids =
      segment(image, {"--statistics", path("table.csv"), "--polygons", path("ids.gpkg")}).map;
  const ReadLayer table(path("table.csv"));
  for (const auto& region : regions_of(ids)) {
    const auto count = static_cast<double>(region.size());
    double mean = 0;
    double variance = 0;
    for (const std::size_t i : region) mean += pixels[i][2] / count;
    for (const std::size_t i : region) variance += std::pow(pixels[i][2] - mean, 2) / count;
    const int id = ids.values[region.front()];
    const OGRFeature& row = *table.features.at(static_cast<std::size_t>(id - 1));
    EXPECT_EQ(row.GetFieldAsInteger("segment"), id);
    EXPECT_EQ(row.GetFieldAsDouble("pixels"), count);
    EXPECT_NEAR(row.GetFieldAsDouble("mean_3"), mean, 1e-8);
    EXPECT_NEAR(row.GetFieldAsDouble("std_3"), std::sqrt(variance), 1e-8);
  }
  EXPECT_EQ(burn(ReadLayer(path("ids.gpkg")), "segment", image), ids);
  succeed("polygonize", path("out.tif"), {}, "again.shp");
  EXPECT_EQ(burn(ReadLayer(path("again.shp")), "segment", image), ids);
}

TEST_F(Segment, ClustersTheSegmentsWithEveryMethod) {
  const Plane map = fields({300, 280});
  const std::string image = write_image(300, picture_of(map, 60));
  for (const std::string method : {"kmeans", "isodata", "kmedoids", "affinity", "mafia"}) {
    SCOPED_TRACE(method);
    const Made made = segment(image, {"--classes", path("classes.tif"), "--method", method, "-k",
                                      "4", "--min-size", "1", "--polygons", path("ids.gpkg")});
    const Plane classes = read_plane(path("classes.tif"));
    EXPECT_EQ(made.report["method"], method);
    EXPECT_EQ(burn(ReadLayer(path("ids.gpkg")), "class", image), classes);
    if (method != "mafia") {
      EXPECT_EQ(classes, map);
    }
  }
}

TEST_F(Segment, TellsTexturesApartIfAsked) {
  const Table pixels = make_table(Size{200, 100}.pixels(), 1, [](std::size_t i, auto) {
    const int step = (i + i / 200) % 2 == 0 ? 300 : -300;
    return 1000 + (i % 200 < 100 ? 0 : step);
  });
  segment(write_image(200, pixels),
          {"--texture", "3", "--classes", path("classes.tif"), "-k", "2"});
  const Plane classes = read_plane(path("classes.tif"));
  for (int y = 0; y < 100; ++y) {
    EXPECT_EQ(classes.at(90, y), 1);
    EXPECT_EQ(classes.at(110, y), 2);
  }
}

/// An image file, opened as the job opens it.
struct OpenImage {
  explicit OpenImage(const std::string& file) : layout(describe_rasters({file}, {}, notes)) {}

  Notes notes;
  RasterLayout layout;
  RasterSource source{layout};
  CachedImage image{source, layout, 0};
};

TEST_F(Segment, FiltersLeaveNodataOutAndKeepEdges) {
  const OpenImage open(write_image(7, {{10}, {12}, {10}, {NAN}, {10}, {10}, {1000}}, GDT_Float32));
  const Window all{0, 0, {7, 1}};
  const std::vector<double> texture =
      TexturedImage(open.image, 3).read(all).values.view().values_of(1);
  EXPECT_THAT(texture, testing::Pointwise(testing::DoubleNear(1e-3),
                                          {1.0, 0.9428, 1.0, 0.0, 0.0, 466.6905, 495.0}));
  const std::vector<double> smooth =
      SmoothedImage(open.image, 3, {{0, 0.5}}).read(all).values.view().values_of(0);
  EXPECT_THAT(smooth, testing::Pointwise(testing::DoubleNear(0.01),
                                         {11.0, 10.667, 11.0, 0.0, 10.0, 10.0, 1000.0}));
}

TEST_F(Segment, RefusesMoreSegmentsThanThereAreIds) {
  OpenImage open(write_image(4, {{1}, {50}, {100}, {150}}));
  const auto with_ids = [&](std::uint32_t most) {
    ScratchFile scratch(path("scratch"), "out.tif");
    return write_segments(open.image, {.scales = {{}}, .rule = {}, .most_segments = most}, scratch,
                          {path("out.tif"), "out.tif"}, open.notes, {});
  };
  EXPECT_EQ(with_ids(4), 4U);
  EXPECT_THAT([&] { with_ids(3); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("limit of their ids")));
}

TEST_F(Segment, RefusesWhatItCannotDo) {
  const Arguments job{"segment", write_image(2, {{NAN}, {NAN}}, GDT_Float32), path("out.tif")};
  expect_failure(job, "no valid pixel");
  const Arguments coarse{"segment", sample("landsat7_olinda.tif"), path("out.tif"), "--classes",
                         path("c.tif")};
  expect_failure(coarse + Arguments{"--coarseness", "1e9"}, "only one segment");
  expect_failure(coarse + Arguments{"--coarseness", "1000", "-k", "auto"}, "too few");
  expect_failure(job + Arguments{"-k", "5"}, "--classes", 2);
  expect_failure(job + Arguments{"--classes", path("out.tif")}, "is also the output", 2);
  expect_failure({"segment", sample("sentinel2_ireland.tif"), path("out.tif")}, "working space", 1,
                 "trap '' XFSZ; ulimit -f 100");
}

}  // namespace
}  // namespace geocluster::test
