// MAFIA through the program.

#include <gdal_rat.h>

#include <cmath>
#include <map>

#include "geocluster/core/random.hpp"
#include "geocluster/tests/support/layers.hpp"
#include "geocluster/tests/support/naive_mafia.hpp"
#include "geocluster/tests/support/planted.hpp"

namespace geocluster::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

Arguments with_mafia(Arguments options = {}) {
  options.insert(options.end(), {"--method", "mafia"});
  return options;
}

mafia::Rule rule_of(const json& entry) {
  mafia::Rule rule;
  for (const json& ranges : entry["boxes"]) {
    mafia::Box& box = rule.emplace_back();
    for (const json& r : ranges) {
      box.push_back({r["dimension"].get<std::uint32_t>() - 1, r["low"], r["high"]});
    }
  }
  return rule;
}

/// Expects each pixel that has a class to have the first whose reported rule holds it.
void expect_first_rules(const Map& map, const Table& pixels) {
  const json& classes = map.report["classes"];
  std::map<int, std::pair<mafia::Rule, int>> by_priority;
  for (const json& entry : classes) by_priority[entry["priority"]] = {rule_of(entry), entry["id"]};
  std::map<int, std::pair<std::size_t, double>> totals;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (map.classes[i] == 0) continue;
    const auto first = std::ranges::find_if(by_priority, [&](const auto& entry) {
      return entry.second.first.empty() || holds(entry.second.first, pixels[i]);
    });
    ASSERT_EQ(map.classes[i], first->second.second) << i;
    ++totals[map.classes[i]].first;
    totals[map.classes[i]].second += pixels[i][0];
  }
  for (const json& entry : classes) {
    const auto [count, sum] = totals[entry["id"]];
    EXPECT_EQ(entry["count"], count);
    EXPECT_NEAR(entry["center"][0].get<double>() * static_cast<double>(count), sum,
                1e-6 * std::abs(sum));
  }
}

class MafiaMap : public ProgramTest {
 protected:
  const std::string scene_ = sample("sentinel2_ireland.tif");
};

TEST_F(MafiaMap, PixelsTakeTheFirstRuleThatHoldsOrAClassOfTheirOwn) {
  const Table pixels = read_pixels(scene_);
  const std::vector<std::size_t> nodata = classify(scene_).nodata();
  for (const Arguments& options :
       {Arguments{}, {"--alpha", "1"}, {"--alpha", "0.5", "--keep-redundant"}}) {
    const Map map = classify(scene_, with_mafia(options));
    expect_first_rules(map, pixels);
    EXPECT_EQ(map.nodata(), nodata);
    const json& rest = map.report["classes"].back();
    EXPECT_EQ(rest["name"], "Unclustered");
    EXPECT_GT(rest["count"], 0);
    EXPECT_EQ(map.report["objective"],
              map.report["samples"].get<double>() - rest["count"].get<double>());
  }
}

TEST_F(MafiaMap, OverlapsGoToTheMostBandsAndRedundantClustersAreLeftOut) {
  const json all = classify(scene_, with_mafia({"--keep-redundant"})).report;
  std::map<int, std::size_t> bands;
  for (const json& entry : all["classes"]) bands[entry["priority"]] = entry["dimensions"].size();
  EXPECT_TRUE(std::ranges::is_sorted(bands, std::greater(), [](auto pair) { return pair.second; }));
  const json pruned = classify(scene_, with_mafia({"--alpha", "1.5"})).report;
  EXPECT_GT(pruned["mafia"]["redundant"], 0);
  EXPECT_EQ(pruned["mafia"]["redundant"], all["classes"].size() - pruned["classes"].size());
}

TEST_F(MafiaMap, DefaultsMapRealScenesWithShortRules) {
  for (const char* name : {"landsat7_olinda.tif", "sentinel2_ireland.tif", "naip_rgbn.tif"}) {
    for (const std::size_t k : {0U, 3U, 14U}) {
      const json report =
          classify(sample(name),
                   with_mafia(k > 0 ? Arguments{"-k", std::to_string(k)} : Arguments{}))
              .report;
      EXPECT_GE(report["classes"].size() - 1, k > 0 ? k : 6) << name;
      EXPECT_LE(report["classes"].size() - 1, k > 0 ? k : 8) << name;
      EXPECT_GT(report["objective"], 0.95 * report["samples"].get<double>()) << name;
      for (const json& entry : report["classes"]) EXPECT_LE(entry["dimensions"].size(), 3U);
    }
  }
}

TEST_F(MafiaMap, RulesAreInInputUnitsAndBandNames) {
  const Table pixels = make_table(100'000, 2, [](std::size_t i, std::size_t b) {
    const std::uint64_t draw = Random(b).bits(i);
    return static_cast<double>(i % 2 == 0 ? 20 + 30 * b + draw % 10 : draw % 100);
  });
  {
    const Dataset raster = write_raster(path("in.tif"), GDT_Byte, 100, pixels);
    raster->GetRasterBand(1)->SetDescription("NIR <&>");
    raster->GetRasterBand(2)->SetScale(0.1);
    raster->GetRasterBand(2)->SetOffset(-1);
  }
  const Map map = classify(path("in.tif"), with_mafia({"--save-model", path("m.json")}));
  const std::string rule = "20 <= NIR <&> < 30 and 4 <= band 2 < 5";
  EXPECT_EQ(map.report["classes"][0]["rule"], rule);
  EXPECT_THAT(map.report["classes"][0]["dimensions"], ElementsAre(1, 2));
  EXPECT_EQ(json::parse(read_file(path("m.json")))["classes"][0]["rule"], rule);
  const Dataset written = open_raster(path("map.tif"));
  const GDALRasterAttributeTable* table = written->GetRasterBand(1)->GetDefaultRAT();
  EXPECT_STREQ(table->GetNameOfCol(6), "Rule");
  EXPECT_EQ(table->GetValueAsString(0, 6), rule);

  translate(path("in.tif"), path("other.tif"), {"-ot", "Int16", "-scale", "0", "100", "0", "-200"});
  {
    const Dataset other(GDALDataset::Open(path("other.tif").c_str(), GDAL_OF_UPDATE));
    other->GetRasterBand(1)->SetScale(-0.5);
    other->GetRasterBand(1)->SetOffset(0);
    other->GetRasterBand(2)->SetScale(-0.05);
    other->GetRasterBand(2)->SetOffset(-1);
  }
  EXPECT_EQ(classify(path("other.tif"), {"--model", path("m.json")}).classes, map.classes);
}

TEST_F(MafiaMap, AModelGivesTheSameMapAndCanBeEdited) {
  const Map map = classify(scene_, with_mafia({"--alpha", "1", "--save-model", path("m.json")}));
  const Map again = classify(scene_, {"--model", path("m.json")});
  EXPECT_EQ(again.classes, map.classes);
  EXPECT_EQ(again.report["classes"], map.report["classes"]);

  json model = json::parse(read_file(path("m.json")));
  model["classes"] = {model["classes"].back(), model["classes"][0]};
  model["classes"][0]["fit_order"] = 1;
  model["classes"][1]["boxes"] = json::parse(R"([[{"dimension": 2, "low": 0, "high": 2000}]])");
  write_file(path("m.json"), model.dump());
  const Table pixels = read_pixels(scene_);
  const Map edited = classify(scene_, {"--model", path("m.json")});
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    ASSERT_EQ(edited.classes[i] == 1, map.classes[i] > 0 && pixels[i][1] < 2000);
  }

  const Arguments apply{scene_, path("new.tif"), "--model", path("m.json")};
  model["classes"].erase(0);
  write_file(path("m.json"), model.dump());
  expect_refusal(apply, "exactly one class that has no boxes");
  model["classes"][0]["boxes"][0][0]["dimension"] = 99;
  write_file(path("m.json"), model.dump());
  expect_refusal(apply, "classes[0].boxes[0][0].dimension");
}

TEST_F(MafiaMap, MembershipsHaveABandForEachClass) {
  const Map map =
      classify(scene_, with_mafia({"--keep-redundant", "--memberships", path("all.tif")}));
  const Table pixels = read_pixels(scene_);
  const Table flags = read_pixels(path("all.tif"));
  const json& classes = map.report["classes"];
  ASSERT_GT(classes.size(), 8U);
  ASSERT_EQ(flags.front().size(), classes.size());
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const mafia::Rule rule = rule_of(classes[c]);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const bool is_member =
          rule.empty() ? std::cmp_equal(map.classes[i], c + 1) : holds(rule, pixels[i]);
      ASSERT_EQ(flags[i][c], map.classes[i] == 0 ? 255 : static_cast<int>(is_member));
    }
  }
}

TEST_F(MafiaMap, ThreadsMemoryLayoutAndTypeChangeNothing) {
  translate(scene_, path("in.tif"), {"-outsize", "1300", "1300", "-r", "cubic", "-a_nodata", "0"});
  translate(path("in.tif"), path("float.tif"), {"-ot", "Float32", "-co", "TILED=YES"});
  for (const Arguments& grid :
       {with_mafia(), with_mafia({"--alpha", "1"}), with_mafia({"--sample", "5000"})}) {
    const Map expected = classify(path("in.tif"), grid);
    for (Arguments options : {Arguments{"--threads", "5"}, {"--threads", "1", "--memory", "32M"}}) {
      options.insert(options.end(), grid.begin(), grid.end());
      const Map map = classify(path("float.tif"), options);
      EXPECT_EQ(map.classes, expected.classes);
      EXPECT_EQ(map.report["mafia"], expected.report["mafia"]);
    }
  }
}

TEST_F(MafiaMap, NoiseOrOneValueIsAllUnclustered) {
  for (const Table& pixels :
       {random_integers(10'000, 3, 0, 255, 1), Table(100, {7, 7}), Table(1, {3})}) {
    write_raster(path("in.tif"), GDT_Byte, std::min(100, static_cast<int>(pixels.size())), pixels);
    for (const Arguments& grid : {Arguments{"--save-model", path("m.json")}, {"--beta", "0.25"}}) {
      const Map map = classify(path("in.tif"), with_mafia(grid));
      EXPECT_THAT(map.classes, testing::Each(1));
      EXPECT_THAT(map.report["classes"][0]["dimensions"], testing::IsEmpty());
      EXPECT_THAT(map.notes, HasSubstr("all pixels are unclustered"));
    }
    EXPECT_THAT(classify(path("in.tif"), {"--model", path("m.json")}).classes, testing::Each(1));
  }
}

TEST_F(MafiaMap, WhatCannotBeDoneIsRefused) {
  const auto expect = [&](Arguments options, const std::string& cause, int status) {
    options.insert(options.end(), {scene_, path("map.tif")});
    expect_refusal(options, cause, status);
  };
  expect(with_mafia({"--alpha", "1", "--max-work", "100"}), "limit of 100 steps", 1);
  expect({"--alpha", "2"}, "--alpha needs --method mafia", 2);
  expect({"--memberships", path("all.tif")}, "--memberships needs --method mafia", 2);
  for (const Arguments& options : {Arguments{"--pca", "2"},
                                   {"--metric", "angle"},
                                   {"--restarts", "2"},
                                   {"--weights", "1,2"},
                                   {"--label", "likelihood"},
                                   {"--reject-distance", "3"},
                                   {"--distance", path("d.tif")}}) {
    expect(with_mafia(options), options.front(), 2);
  }
}

using MafiaFeatures = FeaturesTest;

TEST_F(MafiaFeatures, GetTheirClusterItsRuleAndTheirMemberships) {
  const Planted planted({.samples = 3000, .bands = 6, .box_bands = 2, .boxes = 2, .noise = 0.3});
  const Table rows = planted.rows();
  const std::string input = write("in.csv", to_csv("a,b,c,d,e,f", rows) + "1,,1,1,1,1\n");
  const Clustered found =
      cluster(input, with_mafia({"--fields", "all", "--memberships", "every", "--centers",
                                 path("centers.csv"), "--save-model", path("m.json")}));
  const json& classes = found.report["classes"];
  ASSERT_EQ(classes.size(), 3U);
  const std::vector<std::string> rules = found.layer.texts("rule");
  const std::vector<std::string> every = found.layer.texts("every");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool first = holds(rule_of(classes[0]), rows[i]);
    const bool second = holds(rule_of(classes[1]), rows[i]);
    const std::array lists{"3", "1", "2", "1 2"};
    ASSERT_EQ(every[i], lists.at((first ? 1U : 0U) + (second ? 2U : 0U)));
    const json& own = classes[static_cast<std::size_t>(found.clusters[i] - 1)];
    ASSERT_THAT(every[i], HasSubstr(own["id"].dump()));
    ASSERT_EQ(rules[i], first || second ? own["rule"].get<std::string>() : "null");
  }
  EXPECT_EQ(found.clusters.back(), -1);
  EXPECT_THAT(ReadLayer(path("centers.csv")).texts("rule"),
              ElementsAre(classes[0]["rule"], classes[1]["rule"]));
  EXPECT_EQ(cluster(input, {"--model", path("m.json")}, "again.gpkg").clusters, found.clusters);
}

TEST_F(MafiaFeatures, AShapefileGetsTheStartOfALongRule) {
  const Planted planted({.samples = 1000, .bands = 20, .box_bands = 16, .boxes = 1, .noise = 0.5});
  const std::string input =
      write("in.csv", to_csv("x,y,a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r", planted.rows()));
  const Clustered found =
      cluster(input, with_mafia({"--fields", "all", "--crs", "none"}), "out.shp");
  const auto member = std::ranges::find(found.clusters, 1) - found.clusters.begin();
  const std::string text = found.layer.texts("rule").at(static_cast<std::size_t>(member));
  ASSERT_THAT(text, testing::EndsWith(" ..."));
  EXPECT_THAT(found.report["classes"][0]["rule"].get<std::string>(),
              testing::StartsWith(text.substr(0, text.size() - 3)));
}

TEST_F(MafiaFeatures, WeightsCountButAreNoEvidence) {
  for (const double heavy : {0.7, 6.0}) {
    Table rows = Planted({.samples = 4000, .bands = 2, .box_bands = 0, .boxes = 0}).rows();
    for (auto& row : rows) row.push_back(std::max(row[0], row[1]) < 30 ? heavy : 0.7);
    const json classes = cluster(write("in.csv", to_csv("a,b,w", rows)),
                                 with_mafia({"--fields", "a,b", "--weight-field", "w"}))
                             .report["classes"];
    ASSERT_EQ(classes.size(), heavy > 1 ? 2U : 1U);
    if (heavy > 1) {
      EXPECT_NEAR(classes[0]["boxes"][0][0]["high"], 30, 2);
    }
  }
}

TEST_F(MafiaFeatures, LocationsGiveRangesOfTheirCoordinates) {
  const Planted planted({.samples = 2000, .bands = 2, .box_bands = 2, .boxes = 1, .noise = 0.5});
  Table rows = planted.rows();
  for (auto& row : rows) row[1] -= 50;
  const std::string input = write("in.csv", to_csv("lon,lat", rows));
  const Clustered found =
      cluster(input, with_mafia({"--hulls", path("hulls.gpkg"), "--save-model", path("m.json")}));
  const json& box = found.report["classes"][0]["boxes"][0];
  EXPECT_EQ(box[1]["name"], "latitude");
  EXPECT_NEAR(box[0]["low"], planted.boxes[0][0].low, 2);
  EXPECT_NEAR(box[1]["high"], planted.boxes[0][1].high - 50, 2);
  EXPECT_EQ(ReadLayer(path("hulls.gpkg")).features.size(), 1U);
  EXPECT_EQ(cluster(input, {"--model", path("m.json")}, "again.gpkg").clusters, found.clusters);
}

using MafiaData = WithFeatures<DataTest>;

TEST_F(MafiaData, ThePlantedFileGivesItsThreeSubspacesAndNoOther) {
  const std::vector<std::vector<int>> subspaces{{1, 4, 8}, {2, 4, 6, 9}, {3, 5, 7, 10, 11}};
  for (Arguments options : {with_mafia(), with_mafia({"--alpha", "1.5", "--keep-redundant"})}) {
    options.insert(options.end(), {"--fields", "v1,v2,v3,v4,v5,v6,v7,v8,v9,v10,v11,v12"});
    const Clustered found = cluster(data("reference/mafia_planted.csv.gz"), options, "out.csv");
    ASSERT_EQ(found.report["classes"].size(), 4U);
    const std::vector<double> planted = found.layer.numbers("planted");
    std::map<double, double> kept;
    for (std::size_t i = 0; i < planted.size(); ++i) {
      kept[planted[i]] += found.clusters[i] == planted[i] ? 1 : 0;
    }
    for (std::size_t j = 0; j < subspaces.size(); ++j) {
      const auto id = static_cast<double>(j + 1);
      EXPECT_EQ(found.report["classes"][j]["dimensions"], subspaces[j]);
      EXPECT_GT(kept[id], 0.99 * static_cast<double>(std::ranges::count(planted, id)));
    }
  }
}

/// Normalised by the mean of the entropies, over the pixels whose `truth` is not `none`.
double mutual_information(const std::vector<int>& classes, const std::vector<int>& truth,
                          int none) {
  const auto entropy = [&](int of_classes, int of_truth) {
    std::map<std::pair<int, int>, double> counts;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      if (truth[i] != none) ++counts[{of_classes * classes[i], of_truth * truth[i]}];
    }
    const auto all = static_cast<double>(std::ssize(truth) - std::ranges::count(truth, none));
    double sum = 0;
    for (const auto& [key, count] : counts) sum -= count / all * std::log(count / all);
    return sum;
  };
  return 2 - 2 * entropy(1, 1) / (entropy(1, 0) + entropy(0, 1));
}

TEST_F(MafiaData, DefaultsKeepMostOfTheInformationOfKMeans) {
  struct Scene {
    const char* image;
    const char* labels;
    int none;
    double of_kmeans;  ///< scikit-learn's.
  };
  for (const auto [image, labels, none, of_kmeans] :
       {Scene{"hyperspectral/indian_pines.tif", "hyperspectral/indian_pines_labels.tif", 0, 0.427},
        {"hyperspectral/jasper_ridge.tif", "hyperspectral/jasper_ridge_labels.tif", 0, 0.641},
        {"raster/flood_spain/sentinel2_13band.tif", "raster/flood_spain/water_labels.tif", -1,
         0.254}}) {
    EXPECT_GT(mutual_information(classify(data(image), with_mafia()).classes,
                                 read_classes(data(labels)), none),
              0.8 * of_kmeans)
        << image;
  }
}

TEST_F(MafiaData, TwoHundredCorrelatedBandsEndWithAMapOrARemedy) {
  const std::string scene = data("hyperspectral/indian_pines.tif");
  EXPECT_THAT(classify(scene, with_mafia()).notes, HasSubstr("limit on work"));
  expect_refusal(with_mafia({scene, path("new.tif"), "--alpha", "1.5"}), "raise --alpha");
  expect_refusal(with_mafia({scene, path("new.tif"), "--alpha", "1.5", "--memory", "100M"}),
                 "raise --memory");
  const Map map = classify(scene, with_mafia({"--alpha", "3", "--keep-redundant"}));
  expect_first_rules(map, read_pixels(scene));
  EXPECT_EQ(map.report["classes"].size(), 255U);
  EXPECT_THAT(map.notes, HasSubstr("which a higher -k keeps"));
}

}  // namespace
}  // namespace geocluster::test
