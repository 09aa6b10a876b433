// Saving and applying models, and the ways to label.

#include <gdal_rat.h>

#include <cmath>

#include "geocluster/tests/support/program.hpp"
#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {
namespace {

using nlohmann::json;

class Models : public ProgramTest {
 protected:
  Map train(Arguments options = {}) const {
    options.insert(options.end(), {"--save-model", model_, "--restarts", "2"});
    return classify(scene_, options);
  }

  Map apply(const std::string& input, Arguments options = {}) const {
    options.insert(options.end(), {"--model", model_});
    return classify(input, options);
  }

  json saved() const { return json::parse(read_file(model_)); }

  const std::string scene_ = sample("landsat7_olinda.tif");
  const std::string model_ = path("model.json");
};

TEST_F(Models, GiveTheSameIdsInAnotherProcessAndOnACrop) {
  translate(scene_, path("crop.tif"), {"-srcwin", "330", "300", "12", "9"});
  for (const Arguments& options : {Arguments{"--method", "isodata"},
                                   {"--scale", "standard", "--weights", "1,0,3,1,1,0.5"},
                                   {"-b", "4,2", "--reject-distance", "9"},
                                   {"--pca", "3", "--label", "likelihood"},
                                   {"--metric", "angle"}}) {
    SCOPED_TRACE(options.front());
    const Map fitted = train(options);
    const Map again = apply(scene_);
    EXPECT_EQ(again.classes, fitted.classes);
    EXPECT_EQ(again.report["classes"], fitted.report["classes"]);
    EXPECT_EQ(again.report["objective"], fitted.report["objective"]);

    const Map crop = apply(path("crop.tif"));
    EXPECT_EQ(crop.classes, cut(fitted.classes, 349, {330, 300, {12, 9}}));
    EXPECT_LT(std::set(crop.classes.begin(), crop.classes.end()).size(), 7U);
    EXPECT_EQ(crop.report["classes"].size(), fitted.report["classes"].size());
  }
}

TEST_F(Models, HoldEachClassesCountMeanAndCovarianceInInputUnits) {
  translate(scene_, path("scaled.tif"), {"-a_scale", "0.25", "-a_offset", "-3"});
  Table pixels = read_pixels(scene_);
  pixels = make_table(pixels.size(), 6,
                      [&](std::size_t i, std::size_t b) { return pixels[i][b] / 4 - 3; });
  for (const char* metric : {"euclidean", "angle"}) {
    const Map map =
        classify(path("scaled.tif"), {"-k", "4", "--metric", metric, "--save-model", model_});
    const json entry = saved()["classes"][2];
    const Table members = members_of(pixels, {map.classes.begin(), map.classes.end()}, 3);
    EXPECT_EQ(entry["id"], 3);
    EXPECT_EQ(entry["count"], members.size());
    EXPECT_NEAR(entry["mean"][4], reference_mean(members)[4], 1e-9);
    EXPECT_NEAR(entry["covariance"][1][5], reference_covariance(members)[1][5], 1e-8);
  }
}

TEST_F(Models, FollowTheUnitsOfAnotherScene) {
  const Map fitted = train();
  translate(scene_, path("other.tif"),
            {"-ot", "UInt16", "-scale", "0", "255", "1000", "2020", "-a_scale", "0.25", "-a_offset",
             "-250"});
  EXPECT_EQ(apply(path("other.tif")).classes, fitted.classes);

  translate(scene_, path("reflectance.tif"), {"-a_scale", "0.0001"});
  expect_refusal({path("reflectance.tif"), path("out.tif"), "--model", model_}, "other units");
  translate(scene_, path("undeclared.tif"), {"-ot", "Float32", "-scale", "0", "255", "0", "1"});
  expect_refusal({path("undeclared.tif"), path("out.tif"), "--model", model_}, "other units");
}

TEST_F(Models, FindTheirBandsByNameOrRefuse) {
  Arguments files;
  for (const char* band : {"2", "3", "4", "5"}) {
    translate(scene_, files.emplace_back(path(std::string("B0") + band + ".tif")), {"-b", band});
  }
  const Map fitted = classify(files[0], {files[1], files[2], "--save-model", model_});
  EXPECT_EQ(apply(files[3], {files[2], files[0], files[1]}).classes, fitted.classes);
  EXPECT_EQ(apply(scene_, {"-b", "2-4"}).classes, fitted.classes);
  expect_refusal({files[0], files[1], files[3], path("out.tif"), "--model", model_},
                 "needs band B04");
  expect_refusal({scene_, path("out.tif"), "--model", model_},
                 "has 3 band(s), but " + scene_ + " gives 6");
}

TEST_F(Models, TrustNeitherGdalsDefaultColorsNorBareBandNumbers) {
  const auto band_file = [&](const std::string& band) {
    const std::string file = path("LE07_L1TP_214066_20010101_20200917_02_T1_B" + band + ".TIF");
    translate(scene_, file, {"-b", band});
    return file;
  };
  const Map fitted =
      classify(band_file("1"), {band_file("2"), band_file("3"), "--save-model", model_});
  translate(scene_, path("merged.tif"),
            {"-b", "1", "-b", "2", "-b", "3", "-colorinterp", "red,green,blue"});
  EXPECT_EQ(apply(path("merged.tif")).classes, fitted.classes);

  for (const Dataset other = write_raster(path("other.tif"), GDT_UInt16, 1, {{1, 2, 3, 4}});
       GDALRasterBand* band : other->GetBands()) {
    band->SetDescription(std::string("B").append(std::to_string(band->GetBand())).c_str());
  }
  expect_refusal({path("other.tif"), path("out.tif"), "--model", model_}, "which sensor");
}

TEST_F(Models, DoNotTakeAlphaForABand) {
  classify(sample("naip_rgbn.tif"), {"--save-model", model_});
  write_raster(path("rgba.tif"), GDT_Byte, 3, {{9, 9, 9, 255}, {8, 8, 8, 255}, {0, 0, 0, 0}});
  expect_refusal({path("rgba.tif"), path("out.tif"), "--model", model_}, "gives 3");
}

TEST_F(Models, ASmallCropFarFromItsClassIsStillLabelled) {
  write_raster(path("in.tif"), GDT_UInt16, 50, blobs({{1000}, {3000}}, 2500, 20, 1));
  classify(path("in.tif"), {"-k", "2", "--save-model", model_});
  write_raster(path("lake.tif"), GDT_UInt16, 2, {{20}, {30}});
  EXPECT_THAT(apply(path("lake.tif")).classes, testing::ElementsAre(1, 1));
}

TEST_F(Models, NamesThatContradictThePositionsAreRefused) {
  for (const char* name : {"ndvi", "slope", "height", "elevation"}) {
    translate(scene_, path(name + std::string(".tif")), {"-b", "1"});
  }
  classify(path("ndvi.tif"), {path("slope.tif"), path("height.tif"), "--save-model", model_});
  EXPECT_EQ(
      apply(path("ndvi.tif"), {path("slope.tif"), path("elevation.tif")}).report["bands"].size(),
      3U);
  expect_refusal({path("slope.tif"), path("ndvi.tif"), path("elevation.tif"), "-o", path("out.tif"),
                  "--model", model_},
                 "band 1 is ndvi, which is band 2");
}

TEST_F(Models, EditedNamesColorsAndIdsAreUsed) {
  const Map fitted = train({"-k", "3"});
  json model = saved();
  const std::string name = "For\xC3\xAAt <\"dense\"> & {}";
  model["classes"][0]["name"] = name;
  model["classes"][0]["color"] = "#0A8";
  model["classes"][2]["color"] = {1, 2, 3};
  model["classes"][2]["id"] = 300;
  write_file(model_, "\xEF\xBB\xBF// Edited\r\n" + model.dump(1));

  std::vector<int> expected = fitted.classes;
  std::ranges::replace(expected, 3, 300);
  const Map map = apply(scene_);
  EXPECT_EQ(map.classes, expected);
  EXPECT_EQ(map.report["classes"][0]["color"], "#00aa88");
  const Dataset written = open_raster(path("map.tif"));
  written->GetMetadata();  // GDAL 3.6 reads the sidecar only then.
  GDALRasterBand& band = *written->GetRasterBand(1);
  EXPECT_EQ(band.GetCategoryNames()[1], name);
  EXPECT_STREQ(band.GetCategoryNames()[300], "Class 3");
  EXPECT_EQ(band.GetDefaultRAT()->GetValueAsString(0, 2), name);
  EXPECT_EQ(band.GetColorTable()->GetColorEntry(300)->c3, 3);

  model["classes"][1]["name"] = "Sand, dry";
  write_file(model_, model.dump());
  expect_refusal({scene_, path("out.dat"), "-of", "ENVI", "--model", model_},
                 "garble the class names");
}

TEST_F(Models, DamageIsNamed) {
  train({"-k", "2"});
  const std::string whole = read_file(model_);
  const auto refuses = [&](const std::string& text, const std::string& cause) {
    write_file(model_, text);
    expect_refusal({scene_, path("out.tif"), "--model", model_, "--label", "likelihood"}, cause);
  };
  refuses(whole.substr(0, whole.size() / 2), "model.json is damaged");
  refuses(read_file(path("map.json")), "not a geocluster model");
  refuses(std::string(100'000, '[') + std::string(100'000, ']'), "not a geocluster model");
  for (const auto& [place, value, cause] : std::vector<std::tuple<std::string, json, std::string>>{
           {"/version", 2, "format version 2"},
           {"/classes/1/id", 1, "classes[1].id must be different"},
           {"/classes/0/color", "green", "classes[0].color must be a colour"},
           {"/classes/0/center/6", 1, "classes[0].center must be a list of 6"},
           {"/classes/1/covariance/0/0", -1e6, "covariance for class 2"},
           {"/classes", json::array(), "classes must be a list of 1 to"},
           {"/preprocessing/weights/0", 0, "weights[0] must be"},
           {"/labeling", json::object(), "labeling.rule is missing"}}) {
    json model = json::parse(whole);
    model[json::json_pointer(place)] = value;
    refuses(model.dump(), cause);
  }
}

// What this release saves, every later one must open.
TEST_F(Models, FormatVersion1Opens) {
  write_raster(path("in.tif"), GDT_Byte, 4, {{0, 9}, {4, 9}, {6, 0}, {200, 9}});
  write_file(model_,
             R"({"format": "geocluster-model", "version": 1, "method": "kmeans", "input_bands": 2,
    "bands": [{"band": 1, "name": "", "role": "", "scale": 1, "offset": 0}],
    "preprocessing": {"weights": [1], "scale": "standard", "deviations": [2], "metric": "euclidean",
                      "pca": {"origin": [4], "axes": [[1]]}},
    "labeling": {"rule": "nearest", "reject_distance": 5, "reject_confidence": null},
    "classes": [
      {"id": 1, "name": "Low", "color": "#000000", "count": 9, "fit_order": 2, "center": [-1],
       "mean": [2], "covariance": [[1]]},
      {"id": 2, "name": "High", "color": "#ffffff", "count": 9, "fit_order": 1, "center": [1],
       "mean": [6], "covariance": [[1]]}]})");
  EXPECT_THAT(apply(path("in.tif")).classes, testing::ElementsAre(1, 2, 2, 0));
}

TEST_F(Models, DistancesAreWrittenAndRejectPixels) {
  const std::string input = sample("landsat7_bahamas_rgb_collar.tif");
  const Map all = classify(input, {"--restarts", "1"});
  const Map map = classify(
      input, {"--restarts", "1", "--distance", path("far.tif"), "--reject-distance", "20.5"});
  const Table pixels = read_pixels(input);
  const Table distances = read_pixels(path("far.tif"));
  const Table centers = all.centers();
  for (std::size_t i = 0; i < pixels.size(); i += 7) {
    ASSERT_EQ(std::isnan(distances[i][0]), all.classes[i] == 0);
    if (all.classes[i] == 0) continue;
    const double expected = std::sqrt(reference_assign({pixels[i]}, centers).squared_error);
    ASSERT_FLOAT_EQ(static_cast<float>(distances[i][0]), static_cast<float>(expected));
    ASSERT_EQ(map.classes[i], expected > 20.5 ? 0 : all.classes[i]);
  }
  EXPECT_EQ(map.report["rejected"], map.nodata().size() - all.nodata().size());
  EXPECT_EQ(map.report["classes"][0]["count"], std::ranges::count(map.classes, 1));
}

TEST_F(Models, AConfidenceThresholdRejectsThatShareOfNormalClasses) {
  Table pixels = blobs({{1000, 1000}, {5000, 3000}}, 40'000, 100, 1);
  for (auto& pixel : pixels) pixel[1] += pixel[0];
  write_raster(path("in.tif"), GDT_UInt16, 200, pixels);
  const Map map =
      classify(path("in.tif"), {"-k", "2", "--label", "likelihood", "--reject-confidence", "0.2",
                                "--confidence", path("sure.tif")});
  EXPECT_NEAR(map.report["rejected"], 0.2 * 40'000, 1000);
  const Table confidence = read_pixels(path("sure.tif"));
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    ASSERT_EQ(map.classes[i], confidence[i][0] < 0.2 ? 0 : 1 + i % 2);
  }
}

TEST_F(Models, TooManyCovariancesAreRefusedAtOnce) {
  write_raster(path("in.tif"), GDT_Byte, 2, random_integers(4, 1025, 0, 9, 2));
  expect_refusal({path("in.tif"), path("out.tif"), "--save-model", model_}, "1024 bands");
}

}  // namespace
}  // namespace geocluster::test
