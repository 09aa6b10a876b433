#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gdal_alg.h>
#include <gdal_rat.h>

#include <bit>
#include <future>
#include <random>

#include "geocluster/core/error.hpp"
#include "geocluster/core/fit_options.hpp"
#include "geocluster/tests/support/maps.hpp"

namespace geocluster::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kPrefix = "GEOCLUSTER:";

fs::path folder_of_drivers() {
  return fs::read_symlink("/proc/self/exe").replace_filename("../gdalplugins");
}

/// As any host would, with none of geocluster's own settings.
Dataset open(const std::string& name, const Arguments& options = {},
             unsigned access = GDAL_OF_READONLY) {
  const GdalErrors errors("cannot open");
  return Dataset(errors.checked(
      GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | access, nullptr, to_gdal(options).List())));
}

std::vector<int> read(GDALRasterBand& band, const Window& part, Size into) {
  const GdalErrors errors("cannot read");
  std::vector<int> values(into.pixels());
  errors.check(band.RasterIO(GF_Read, part.x, part.y, part.size.width, part.size.height,
                             values.data(), into.width, into.height, GDT_Int32, 0, 0, nullptr));
  return values;
}

std::vector<int> read(GDALRasterBand& band) {
  const Size size{band.GetXSize(), band.GetYSize()};
  return read(band, {0, 0, size}, size);
}

std::vector<int> read(const std::string& name, const Arguments& options = {}) {
  return read(*open(name, options)->GetRasterBand(1));
}

/// By column.
std::map<std::string, Arguments> table_of(GDALRasterBand& band) {
  const GDALRasterAttributeTable& table = *band.GetDefaultRAT();
  std::map<std::string, Arguments> columns;
  for (int c = 0; c < table.GetColumnCount(); ++c) {
    for (int row = 0; row < table.GetRowCount(); ++row) {
      columns[table.GetNameOfCol(c)].emplace_back(table.GetValueAsString(row, c));
    }
  }
  return columns;
}

class Driver : public ProgramTest {
 protected:
  Driver() {
    const fs::path file = folder_of_drivers() / "gdal_GEOCLUSTER.so";
    const GdalErrors errors("cannot load the driver");
    reinterpret_cast<void (*)()>(
        errors.checked(CPLGetSymbol(file.c_str(), "GDALRegister_GEOCLUSTER")))();
  }

  /// A scene of several windows, with a collar of nodata.
  std::string wide_scene(const Arguments& layout = {"-co", "TILED=YES"}) const {
    translate(sample("landsat7_bahamas_rgb_collar.tif"), path("wide.tif"),
              Arguments{"-outsize", "1301", "1100"} + layout);
    return path("wide.tif");
  }

  std::string describe(const std::string& text, const std::string& name = "map.geocluster") const {
    write_file(path(name), text);
    return path(name);
  }

  /// After classify(), of the same request.
  void expect_the_commands_band(GDALDataset& dataset, bool is_counted = true) const {
    const Dataset file = open(path("map.tif"));
    GDALRasterBand& expected = *file->GetRasterBand(1);
    GDALRasterBand& band = *dataset.GetRasterBand(1);
    EXPECT_EQ(band.GetRasterDataType(), expected.GetRasterDataType());
    EXPECT_TRUE(read(band) == read(expected));
    EXPECT_EQ(geotransform_of(dataset), geotransform_of(*file));
    EXPECT_TRUE(dataset.GetSpatialRef()->IsSame(file->GetSpatialRef()));
    EXPECT_EQ(band.GetNoDataValue(), 0);
    EXPECT_EQ(band.GetMaskFlags(), GMF_NODATA);

    auto table = table_of(expected);
    if (!is_counted) {
      std::erase_if(table,
                    [](const auto& own) { return own.first == "Count" || own.first == "Area_m2"; });
    }
    EXPECT_EQ(table_of(band), table);
    ASSERT_EQ(band.GetColorTable()->GetColorEntryCount(), table["Value"].size() + 1);
    for (int id = 0; id < band.GetColorTable()->GetColorEntryCount(); ++id) {
      const auto color = [id](GDALRasterBand& own) {
        return std::bit_cast<std::uint64_t>(*own.GetColorTable()->GetColorEntry(id));
      };
      EXPECT_EQ(color(band), color(expected));
      EXPECT_STREQ(band.GetCategoryNames()[id], expected.GetCategoryNames()[id]);
    }
  }

  static void expect_refusal(const std::string& name, const Arguments& options,
                             const std::string& cause) {
    EXPECT_THAT([&] { read(name, options); }, ThrowsMessage<Error>(HasSubstr(cause)));
  }

  const std::string scene_ = sample("landsat7_olinda.tif");
  const std::string model_ = path("model.json");
};

TEST_F(Driver, GivesTheCommandsMapWithEachMethod) {
  for (const std::string method : kMethodNames) {
    SCOPED_TRACE(method);
    classify(scene_, {"--method", method, "-k", "5", "--seed", "3", "--sample", "600",
                      "--save-model", model_});
    expect_the_commands_band(
        *open(kPrefix + scene_, {"METHOD=" + method, "K=5", "SEED=3", "SAMPLE=600"}));
    expect_the_commands_band(*open(kPrefix + scene_, {"MODEL=" + model_}), false);
  }
}

TEST_F(Driver, TakesTheCommandsOptions) {
  const std::vector<std::pair<Arguments, Arguments>> cases{
      {{}, {}},
      {{"-k", "300", "--sample", "2000"}, {"K=300", "SAMPLE=2000"}},
      {{"-b", "4,3,2", "-srcwin", "-9", "30", "200", "100"},
       {"BAND=4,3,2", "SRCWIN=-9 30 200 100"}},
      {{"--pca", "2", "--label", "likelihood", "--reject-confidence", "0.1"},
       {"pca=2", "LABEL=likelihood", "REJECT_CONFIDENCE=0.1"}},
      {{"--metric", "angle", "-tr", "90"}, {"METRIC=angle", "RESOLUTION=90", "MASK_CLOUDS=NO"}}};
  for (const auto& [flags, options] : cases) {
    SCOPED_TRACE(fmt::to_string(fmt::join(flags, " ")));
    classify(scene_, flags);
    expect_the_commands_band(*open(kPrefix + scene_, options));
  }
}

TEST_F(Driver, AnyWindowIsThatOfTheWholeMap) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto below = [&](int end) { return std::uniform_int_distribution(0, end - 1)(random); };
  for (const Arguments& layout :
       {Arguments{"-co", "TILED=YES"}, Arguments{"-co", "BLOCKYSIZE=7"}}) {
    const std::string scene = wide_scene(layout);
    const Map whole = classify(scene, {"-k", "6", "--save-model", model_});
    // With 1M, the windows do not all stay in the cache.
    for (const Arguments& options :
         {Arguments{"MODEL=" + model_}, {"K=6", "THREADS=3"}, {"MODEL=" + model_, "MEMORY=1M"}}) {
      const Dataset map = open(kPrefix + scene, options);
      for (int i = 0; i < 12; ++i) {
        const int x = below(1301);
        const int y = below(1100);
        const Window part{x, y, {1 + below(1301 - x), 1 + below(1100 - y)}};
        EXPECT_TRUE(read(*map->GetRasterBand(1), part, part.size) ==
                    cut(whole.classes, 1301, part));
      }
      // This goes block by block.
      EXPECT_EQ(GDALChecksumImage(map->GetRasterBand(1), 0, 0, 1301, 1100),
                GDALChecksumImage(open(path("map.tif"))->GetRasterBand(1), 0, 0, 1301, 1100));
    }
  }
}

TEST_F(Driver, OverviewsHoldTheClassesUnderTheirCentres) {
  const Plane whole{1301, classify(wide_scene(), {"--save-model", model_}).classes};
  const Dataset map = open(kPrefix + path("wide.tif"), {"MODEL=" + model_});
  GDALRasterBand& band = *map->GetRasterBand(1);
  ASSERT_EQ(band.GetOverviewCount(), 3);
  for (int level = 2; level >= 0; --level) {
    GDALRasterBand& overview = *band.GetOverview(level);
    const Size size{overview.GetXSize(), overview.GetYSize()};
    std::vector<int> expected;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        expected.push_back(whole.at(static_cast<int>((x + 0.5) * 1301 / size.width),
                                    static_cast<int>((y + 0.5) * 1100 / size.height)));
      }
    }
    EXPECT_TRUE(read(overview) == expected);
    EXPECT_TRUE(read(band, {0, 0, {1301, 1100}}, size) == expected);
    EXPECT_TRUE(read(map->GetDescription(),
                     {"MODEL=" + model_, fmt::format("OVERVIEW_LEVEL={}", level)}) == expected);
    EXPECT_EQ(overview.GetColorTable(), band.GetColorTable());
  }
  const Window part{100, 200, {300, 300}};
  EXPECT_TRUE(read(band, part, {700, 700}) ==
              read(*open(path("map.tif"))->GetRasterBand(1), part, {700, 700}));
}

TEST_F(Driver, ADescriptionIsRelativeToItsFolderAndWorksInVrtsAndWarps) {
  fs::create_directory(path("près d'ici"));
  translate(scene_, path("près d'ici/a.tif"), {"-b", "1", "-b", "2"});
  translate(scene_, path("près d'ici/b.tif"), {"-b", "4"});
  const Map expected =
      classify(path("près d'ici/a.tif"), {path("près d'ici/b.tif"), "-k", "4", "--weights",
                                          "1,0.5,2", "--save-model", path("près d'ici/m.json")});
  const std::string fitted = describe(
      "\xEF\xBB\xBF"
      R"({"input": ["a.tif", "b.tif"], // Stacked.
      "k": 4.0, "mask": null, "weights": [1, 0.5, 2], "mask_clouds": false})",
      "près d'ici/fit.GEOCLUSTER");
  expect_the_commands_band(*open(fitted));
  EXPECT_EQ(std::ranges::max(read(fitted, {"K=2"})), 2);

  const std::string saved =
      describe(R"({"input": ["a.tif", "b.tif"], "model": "m.json"})", "près d'ici/m.geocluster");
  translate(saved, path("map.vrt"), {});
  EXPECT_TRUE(read(path("map.vrt")) == expected.classes);
  translate(saved, path("cog.tif"), {"-of", "COG"});
  EXPECT_TRUE(read(path("cog.tif")) == expected.classes);
  warp(saved, path("warped.tif"), {"-t_srs", "EPSG:4326"});
  warp(path("map.tif"), path("expected.tif"), {"-t_srs", "EPSG:4326"});
  EXPECT_TRUE(read(path("warped.tif")) == read(path("expected.tif")));
}

TEST_F(Driver, KeepsControlPoints) {
  translate(scene_, path("raw.tif"),
            {"-gcp", "0", "0", "10", "50", "-gcp", "99", "0", "11", "50", "-gcp", "0", "99", "10",
             "49", "-a_srs", "EPSG:4326"});
  const Dataset map = open(kPrefix + path("raw.tif"), {"SRCWIN=9,0,50,50"});
  ASSERT_EQ(map->GetGCPCount(), 3);
  EXPECT_EQ(map->GetGCPs()[1].dfGCPPixel, 90);
  EXPECT_TRUE(map->GetGCPSpatialRef()->IsGeographic());
  EXPECT_FALSE(geotransform_of(*map));
}

TEST_F(Driver, FitsOnceUntilTheImageChanges) {
  // A fit tells of fill, and a remembered one has nothing to tell.
  const auto fits = [&] {
    const Dataset map = open(kPrefix + path("image.tif"), {"K=2"});
    Notes notes;
    const GdalErrors errors("", &notes);
    map->GetRasterBand(1)->GetColorTable();
    return std::ranges::any_of(
        notes, [](const auto& note) { return note.contains("NODATA none keeps them"); });
  };
  write_raster(path("image.tif"), GDT_UInt16, 2, {{0, 0, 0}, {1, 1, 1}, {9, 9, 9}, {8, 8, 8}});
  EXPECT_TRUE(fits());
  EXPECT_FALSE(fits());
  const auto written = fs::last_write_time(path("image.tif"));
  write_raster(path("image.tif"), GDT_UInt16, 2,
               {{0, 0, 0}, {100, 100, 100}, {900, 900, 900}, {200, 200, 200}});
  fs::last_write_time(path("image.tif"), written + std::chrono::milliseconds(1));
  EXPECT_TRUE(fits());
  EXPECT_THAT(read(kPrefix + path("image.tif"), {"K=2"}), testing::ElementsAre(0, 1, 2, 1));

  for (const double second : {10, 80}) {
    write_raster("/vsimem/image.tif", GDT_Byte, 3, {{1}, {second}, {90}});
    EXPECT_THAT(read("GEOCLUSTER:/vsimem/image.tif", {"K=2"}),
                testing::ElementsAre(1, second < 50 ? 1 : 2, 2));
  }
}

TEST_F(Driver, ManyThreadsOpenAndReadAtOnce) {
  const Map expected = classify(wide_scene());
  std::vector<std::future<std::vector<int>>> maps(4);
  for (auto& map : maps) {
    map = std::async(std::launch::async, [&] { return read(kPrefix + path("wide.tif")); });
  }
  for (auto& map : maps) EXPECT_TRUE(map.get() == expected.classes);
}

TEST_F(Driver, ReadsOnlyTheBlocksThatAreAskedFor) {
  const Map whole = classify(wide_scene({"-co", "TILED=YES", "-co", "COMPRESS=DEFLATE"}),
                             {"--save-model", model_});
  std::string bytes = read_file(path("wide.tif"));
  const std::size_t block = std::stoul(
      open(path("wide.tif"))->GetRasterBand(1)->GetMetadataItem("BLOCK_OFFSET_2_0", "TIFF"));
  write_file(path("wide.tif"), bytes.replace(block, 200, 200, 'x'));

  const Dataset map = open(kPrefix + path("wide.tif"), {"MODEL=" + model_, "THREADS=8"});
  GDALRasterBand& band = *map->GetRasterBand(1);
  const Window sound{0, 0, {500, 500}};
  EXPECT_TRUE(read(band, sound, sound.size) == cut(whole.classes, 1301, sound));
  EXPECT_THAT([&] { read(band); },
              ThrowsMessage<Error>(HasSubstr("cannot read " + path("wide.tif"))));
  expect_refusal(kPrefix + path("wide.tif"), {}, "cannot read " + path("wide.tif"));
}

TEST_F(Driver, RefusesOtherUnitsButNotADarkCorner) {
  Table pixels = blobs({{3000, 4000}, {5000, 2000}}, 1024UZ * 1024, 50, 1);
  write_raster(path("land.tif"), GDT_UInt16, 1024, pixels, {"TILED=YES"});
  classify(path("land.tif"), {"-k", "2", "--save-model", model_});
  std::fill_n(pixels.begin(), pixels.size() / 2, std::vector<double>{20, 10});
  write_raster(path("coast.tif"), GDT_UInt16, 1024, pixels, {"TILED=YES"});
  EXPECT_NO_THROW(read(kPrefix + path("coast.tif"), {"MODEL=" + model_, "SRCWIN=0,0,1024,1024"}));
  EXPECT_NO_THROW(read(*open(kPrefix + path("coast.tif"), {"MODEL=" + model_})->GetRasterBand(1),
                       {0, 0, {9, 9}}, {9, 9}));

  translate(path("land.tif"), path("scaled.tif"), {"-a_scale", "0.0001"});
  expect_refusal(kPrefix + path("scaled.tif"), {"MODEL=" + model_},
                 "in other units than the model");
}

TEST_F(Driver, RefusesWhatIsWrongThroughGdalsErrors) {
  const std::string own = kPrefix + scene_;
  expect_refusal(kPrefix, {}, "expected an image");
  expect_refusal(kPrefix + path("none.tif"), {}, "cannot open " + path("none.tif"));
  expect_refusal(own, {"K=0"}, "K 0: expected a whole number");
  expect_refusal(own, {"ALPHA=2"}, "ALPHA needs METHOD mafia");
  expect_refusal(own, {"MIN_SIZE=9"}, "MIN_SIZE needs the geocluster program");
  expect_refusal(own, {"MODEL=" + model_}, model_);
  EXPECT_THAT([&] { open(own, {}, GDAL_OF_UPDATE); }, ThrowsMessage<Error>(HasSubstr("read-only")));
  write_raster(path("empty.tif"), GDT_Float32, 1, {{NAN}});
  expect_refusal(kPrefix + path("empty.tif"), {}, "has no valid pixel");

  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"k=8", "it is not JSON"},
           {"[1]", "expected a JSON object"},
           {R"({"k": 8})", "it names no image"},
           {R"({"input": ""})", "is empty"},
           {R"({"input": "a.tif", "classes": 8})", "or an option; gdalinfo --format GEOCLUSTER"},
           {R"({"input": "a.tif", "k": {"low": 2}})", R"("k" must be)"},
           {R"({"input": )" + deep + "}", R"("input" must be)"},
           {std::string(2'000'000, ' '), "cannot read the description"}}) {
    expect_refusal(describe(text), {}, cause);
  }
}

TEST_F(Driver, RefusesADescriptionThatRefersToItself) {
  const auto expect = [&](const std::string& text) {
    EXPECT_THAT([&] { open(describe(text)); },
                ThrowsMessage<Error>(HasSubstr("cannot refer to itself")))
        << text;
  };
  translate(scene_, path("a.tif"), {"-b", "1"});
  describe(R"({"input": "a.tif"})");
  stack_virtually({path("a.tif"), path("map.geocluster")}, path("loop.vrt"));
  describe(R"({"input": "map.geocluster"})", "other.geocluster");

  expect(R"({"input": "map.geocluster"})");
  expect(R"({"input": "other.geocluster"})");
  expect(R"({"input": "loop.vrt"})");
  expect(R"({"input": "a.tif", "mask": "map.geocluster"})");
  expect(fmt::format(R"({{"input": "GEOCLUSTER:{}"}})", path("map.geocluster")));
}

TEST_F(Driver, FindsRelativeFilesWithinOtherNamesAndThroughLinks) {
  const std::vector<int> expected = classify(scene_).classes;
  ASSERT_EQ(CPLCopyFile(("/vsizip/" + path("a.zip/a.tif")).c_str(), scene_.c_str()), 0);
  fs::create_directory(path("links"));
  fs::create_symlink(describe(R"({"input": "/vsizip/a.zip/a.tif"})"), path("links/a.geocluster"));
  EXPECT_TRUE(read(path("links/a.geocluster")) == expected);
  EXPECT_EQ(open(kPrefix + scene_)->GetDescription(), kPrefix + fs::absolute(scene_).string());
  expect_refusal(describe(R"({"input": "NETCDF:\"none.nc\":rain"})"), {},
                 "NETCDF:\"" + path("none.nc") + "\":rain");
}

TEST_F(Driver, RefusesAnImageThatWasReplacedSinceItWasOpened) {
  classify(scene_, {"--save-model", model_});
  for (const Arguments& options : {Arguments{}, {"MODEL=" + model_}}) {
    translate(scene_, path("a.tif"), {});
    const Dataset map = open(kPrefix + path("a.tif"), options);
    translate(scene_, path("b.tif"), {"-scale"});
    fs::rename(path("b.tif"), path("a.tif"));
    EXPECT_THAT([&] { read(*map->GetRasterBand(1)); },
                ThrowsMessage<Error>(HasSubstr("has changed")));
  }
}

TEST_F(Driver, TheProgramNeverReplacesTheImageOfADescription) {
  fs::copy(scene_, path("a.tif"));
  translate(describe(R"({"input": "a.tif"})"), path("map.vrt"), {});
  for (const char* input : {"map.geocluster", "map.vrt"}) {
    expect_failure({"refine", "--majority", "3", "--overwrite", path(input), path("a.tif")},
                   "also an input", 1,
                   fmt::format("export GDAL_DRIVER_PATH='{}'", folder_of_drivers().string()));
  }
}

TEST_F(Driver, DeletingADescriptionLeavesItsImage) {
  fs::copy(scene_, path("a.tif"));
  EXPECT_EQ(GDALDeleteDataset(nullptr, describe(R"({"input": "a.tif"})").c_str()), CE_None);
  EXPECT_THAT(files(), testing::ElementsAre("a.tif"));
}

}  // namespace
}  // namespace geocluster::test
