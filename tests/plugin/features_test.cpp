// What features are clustered by, with each method.

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "geocluster/tests/support/layers.hpp"
#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class Features : public FeaturesTest {
 protected:
  const Table three_ = blobs({{1000, 1000}, {3000, 1500}, {4000, 5000}}, 300, 80, 1);
  const std::string points_ = write("points.csv", to_csv("x,y", three_));
  const Arguments methods_{"kmeans", "isodata", "kmedoids", "affinity"};
};

TEST_F(Features, EveryMethodFindsThreeGroupsAndItsModelLabelsAlike) {
  for (const std::string& method : methods_) {
    const Clustered found =
        cluster(points_, {"--method", method, "-k", "3", "--save-model", path("m.json")});
    const std::vector<double> distances = found.layer.numbers("distance");
    double sum = 0;
    for (std::size_t i = 0; i < three_.size(); ++i) {
      ASSERT_EQ(found.clusters[i], 1 + i % 3) << method;
      const std::vector<double> center = found.report["classes"][i % 3]["center"];
      EXPECT_NEAR(distances[i], std::hypot(three_[i][0] - center[0], three_[i][1] - center[1]),
                  1e-9);
      sum += std::pow(distances[i], method == "kmedoids" ? 1 : 2);
    }
    if (method == "affinity") sum = 3 * found.report["pairwise"]["preference"].get<double>() - sum;
    EXPECT_NEAR(found.report["objective"], sum, 1e-9 * std::abs(sum));
    EXPECT_EQ(cluster(points_, {"--model", path("m.json")}, "again.gpkg").layer.numbers("distance"),
              distances);
  }
}

TEST_F(Features, OneFeatureOfEachClusterIsFlagged) {
  for (const auto& [method, flag] : {std::pair("kmedoids", "medoid"), {"affinity", "exemplar"}}) {
    const Clustered found = cluster(points_, {"--method", method, "-k", "3"});
    ASSERT_EQ(found.layer.flagged(flag).size(), 3U);
    for (const std::size_t row : found.layer.flagged(flag)) {
      EXPECT_EQ(found.report["classes"][row % 3]["row"], row);
      EXPECT_EQ(found.report["classes"][row % 3]["center"], three_[row]);
    }
  }
}

TEST_F(Features, KCanBeChosenAndStartsGiven) {
  for (const std::string& method : methods_) {
    EXPECT_EQ(cluster(points_, {"--method", method, "-k", "2-6"}).report["classes"].size(), 3U);
  }
  const Arguments unmoved{"--method", "kmedoids",       "--max-iterations",
                          "0",        "--init-centers", write_csv({three_[7], three_[9]})};
  EXPECT_THAT(cluster(points_, unmoved).layer.flagged("medoid"), ElementsAre(7, 9));
}

TEST_F(Features, AWeightIsAsManyRepeats) {
  Table weighted = random_integers(60, 2, 100, 900, 1);
  Table repeated;
  for (std::size_t i = 0; i < weighted.size(); ++i) {
    repeated.insert(repeated.end(), i % 4, weighted[i]);
    weighted[i].insert(weighted[i].end(),
                       {static_cast<double>(i % 4), static_cast<double>(i % 4) / 8});
  }
  const std::string once = write("once.csv", to_csv("a,b,n,share", weighted));
  const std::string often = write("often.csv", to_csv("a,b", repeated));
  const std::string start = write_csv(first_rows(random_integers(60, 2, 100, 900, 1), 4));
  for (Arguments options : {Arguments{"--init-centers", start, "--tolerance", "0"},
                            {"--init-centers", start, "--tolerance", "0", "--method", "isodata",
                             "--split-deviation", "0.3", "--merge-distance", "0.1"},
                            {"--init-centers", start, "--tolerance", "0", "--metric", "angle"},
                            {"--method", "kmedoids", "--algorithm", "pam", "--metric", "gower"}}) {
    options.insert(options.end(), {"--fields", "a,b"});
    const nlohmann::json expected = cluster(often, options).report;
    // A feature of no weight may still be a medoid.
    if (options[1] == "kmedoids") options.insert(options.end(), {"-where", "n > 0"});
    options.insert(options.end(), {"--weight-field", "n"});
    const nlohmann::json found = cluster(once, options).report;
    ASSERT_EQ(found["classes"].size(), expected["classes"].size());
    EXPECT_NEAR(found["objective"], expected["objective"], 1e-9);
    for (std::size_t c = 0; c < found["classes"].size(); ++c) {
      EXPECT_THAT(
          found["classes"][c]["center"].get<std::vector<double>>(),
          Pointwise(DoubleNear(1e-3), expected["classes"][c]["center"].get<std::vector<double>>()));
      EXPECT_EQ(found["classes"][c]["weight"], expected["classes"][c]["count"]);
    }
    options.back() = "share";
    EXPECT_NEAR(cluster(once, options).report["objective"], expected["objective"].get<double>() / 8,
                1e-9);
  }
}

TEST_F(Features, DistancesAreMetresAcrossTheAntimeridianAndThePole) {
  const std::string globe =
      write("globe.csv", "lon,lat\n179.5,0\n-179.5,0\n180,0\n0,89\n180,89\n77,90\n");
  for (const std::string& method : methods_) {
    const Clustered found = cluster(globe, {"--method", method, "-k", "2"});
    EXPECT_THAT(found.clusters, ElementsAre(1, 1, 1, 2, 2, 2)) << method;
    // Half a degree of the equator, and the last degree of a meridian, on WGS 84.
    EXPECT_THAT(found.layer.numbers("distance"),
                Pointwise(DoubleNear(0.1), {55659.7, 55659.7, 0.0, 111693.9, 111693.9, 0.0}));
  }
  EXPECT_THAT(cluster(globe, {"-k", "2", "--fields", "lat,lon"}).clusters,
              ElementsAre(1, 1, 1, 2, 2, 2));
  expect_refused(globe, {"--method", "kmedoids", "--metric", "manhattan", "--overwrite"},
                 "project the layer");
  expect_refused(globe, {"--label", "likelihood", "--overwrite"}, "needs a plane", 2);
  expect_refused(write("swapped.csv", "lon,lat\n10,120\n"), {"--overwrite"}, "a point at 10, 120");
}

TEST_F(Features, AModelAndGreatCirclesFollowALayerIntoAnotherSystem) {
  const Table degrees = make_table(90, 2, [&](std::size_t i, std::size_t b) {
    return three_[i][b] / 1000 + (b == 0 ? 12 : 60);
  });
  const Clustered first = cluster(write("d.csv", to_csv("Longitude,Latitude", degrees)),
                                  {"-k", "3", "--save-model", path("m.json")});
  convert(path("out.gpkg"), path("utm.gpkg"), {"-t_srs", "EPSG:32633", "-select", "Latitude"});
  for (const Arguments& options :
       {Arguments{"--model", path("m.json")}, {"-k", "3", "--metric", "great-circle"}}) {
    EXPECT_THAT(cluster(path("utm.gpkg"), options, "again.gpkg").layer.numbers("distance"),
                Pointwise(DoubleNear(0.01), first.layer.numbers("distance")));
  }
  write_raster(path("in.tif"), GDT_Byte, 1, {{1, 2, 3}});
  expect_refusal({path("in.tif"), path("map.tif"), "--model", path("m.json")},
                 "geocluster features");
}

TEST_F(Features, CoordinatesOfNoKnownSystemAreDegreesOnlyIfTheyLookIt) {
  const std::string london = write("london.csv", "X,Y\n-0.11,51.5\n-0.19,51.49\n");
  EXPECT_EQ(cluster(london, {"-k", "1"}).report["location"], "sphere");
  EXPECT_EQ(cluster(london, {"-k", "1", "--crs", "none"}).report["location"], "plane");
  const Clustered toy = cluster(write("toy.csv", "x,y\n-2.5,1.5\n3.5,-1\n"), {"-k", "1"});
  EXPECT_EQ(toy.report["location"], "plane");
  EXPECT_THAT(toy.notes, HasSubstr("--crs EPSG:4326"));
}

TEST_F(Features, LinesAndPolygonsCountByAPointOnThem) {
  // The centroid of this U lies outside it.
  const std::string shapes = write("shapes.csv", R"csv(id,WKT
1,"POLYGON ((0 0,900 0,900 900,800 900,800 100,100 100,100 900,0 900,0 0))"
2,"LINESTRING (5000 0,5000 300,5600 300)"
3,POLYGON EMPTY
4,
)csv");
  const Clustered found = cluster(shapes, {"-k", "2", "--centers", path("centers.gpkg")});
  EXPECT_THAT(found.clusters, ElementsAre(1, 2, -1, -1));
  EXPECT_EQ(found.report["dropped"]["no_location"], 2);
  const ReadLayer centers(path("centers.gpkg"));
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_TRUE(found.layer.features[i]->GetGeometryRef()->Intersects(
        centers.features[i]->GetGeometryRef()));
  }
}

TEST_F(Features, FieldsAreStandardisedAndANullKeepsItsFeature) {
  const std::string table =
      write("t.csv", "a,b\n1000,0\n,5\n1100,1\n2000,0\n2100,1\n-9999,1\n1500,0\n1600,1\n");
  const Clustered found = cluster(table, {"-k", "2", "--fields", "A,b", "--nodata", "-9999"});
  EXPECT_THAT(found.clusters, ElementsAre(1, -1, 2, 1, 2, -1, 1, 2));
  EXPECT_EQ(found.report["dropped"]["null_value"], 2);
  EXPECT_EQ(found.report["samples"], 6);
  EXPECT_THAT(found.notes, HasSubstr("2 feature(s) lack a value"));
  for (Arguments options :
       {Arguments{"--scale", "none"}, {"--weights", "1,0"}, {"--scale", "none", "--pca", "1"}}) {
    options.insert(options.end(), {"-k", "3", "--fields", "all", "--nodata", "-9999"});
    EXPECT_THAT(cluster(table, options).clusters, ElementsAre(1, -1, 1, 3, 3, -1, 2, 2));
  }
}

TEST_F(Features, TheLocationsWeightIsItsShareOfTheSpread) {
  const std::string table =
      write("t.csv", "x,y,v\n1000,500,1\n1000,500,9\n7000,500,1\n7000,500,9\n");
  const auto with = [&](const char* weight, const char* k) {
    return cluster(table, {"-k", k, "--fields", "v", "--location-weight", weight});
  };
  EXPECT_THAT(with("0.6", "2").clusters, ElementsAre(1, 1, 2, 2));
  EXPECT_THAT(with("0.4", "2").clusters, ElementsAre(1, 2, 1, 2));
  EXPECT_THAT(with("1", "2").clusters, ElementsAre(1, 1, 2, 2));
  // The field's standardised squares sum to 4, which is a quarter of all.
  EXPECT_NEAR(with("0.75", "1").report["objective"], 16, 1e-9);
}

TEST_F(Features, GowerMixesNumbersAndCategoriesAndItsModelTakesNewOnes) {
  const std::string table = write("t.csv", "kind,size,zone\noak,0,1\noak,2,1\noak,10,9\nelm,4,1\n");
  const Clustered found =
      cluster(table, {"--method", "kmedoids", "--metric", "gower", "-k", "1", "--fields",
                      "kind,size,zone", "--categorical", "zone", "--save-model", path("m.json")});
  EXPECT_THAT(found.layer.numbers("distance"),
              Pointwise(DoubleNear(1e-12), {0.2 / 3, 0.0, 1.8 / 3, 1.2 / 3}));
  EXPECT_EQ(found.report["classes"][0]["center"], nlohmann::json({"oak", 2, "1"}));
  EXPECT_THAT(
      cluster(write("new.csv", "zone,size,kind\n1,2,ash\n2,2,oak\n"), {"--model", path("m.json")})
          .layer.numbers("distance"),
      Pointwise(DoubleNear(1e-12), {1.0 / 3, 1.0 / 3}));
}

TEST_F(Features, ManhattanAndTheAngleAreThoseWorkedOnPaper) {
  const std::string table = write("t.csv", "a,b\n1,0\n4,4\n0,9\n");
  const auto distances = [&](const char* metric, const char* weights) {
    return cluster(table, {"--method", "kmedoids", "-k", "1", "--fields", "a,b", "--scale", "none",
                           "--metric", metric, "--weights", weights})
        .layer.numbers("distance");
  };
  EXPECT_THAT(distances("manhattan", "1,2"), Pointwise(DoubleNear(1e-12), {11, 0, 14}));
  EXPECT_THAT(distances("angle", "1,1"),
              Pointwise(DoubleNear(1e-6), {std::atan(1), 0.0, std::atan(1)}));
}

TEST_F(Features, ATableOfDistancesRunsFromMemberToMedoid) {
  const std::string towns =
      write("towns.csv", "id,people\n001,1\n002,1\n003,1\n004,1\n005,1\n006,1\n");
  // It is cheap to go to 3, and dear to leave it. 6 is in no row.
  const std::string times =
      write("times.csv",
            "Minutes;To;From\n1,5;3;1\n2;3;2\n50;1;3\n50;2;3\n9;2;1\n4;5;4\n7;4;5\n1;1;99\n");
  for (const Arguments& method :
       {Arguments{"kmedoids", "-k", "2"}, {"affinity", "--preference", "-20"}}) {
    Arguments options{"--distances", times, "--method"};
    options.insert(options.end(), method.begin(), method.end());
    const Clustered found = cluster(towns, options);
    EXPECT_THAT(found.clusters, ElementsAre(1, 1, 1, 2, 2, -1));
    EXPECT_THAT(found.layer.numbers("distance"), ElementsAre(1.5, 2, 0, 4, 0, -1));
    EXPECT_EQ(found.report["dropped"]["unreachable"], 1);
    EXPECT_THAT(found.notes, HasSubstr("1 row(s)"));
  }
  const auto refused = [&](const std::string& rows, const char* cause) {
    expect_refused(towns,
                   {"--overwrite", "--method", "kmedoids", "--distances",
                    write("bad.csv", "from,to,cost\n" + rows)},
                   cause);
  };
  refused("1,2,-1\n", "line 2");
  refused("1,2,3\n1,2,4\n", "an earlier row says 3");
  refused("a,b,3\n", "--id-field");
}

TEST_F(Features, AHugeOrAbsentDistanceDoesNotBlurTheRest) {
  Table ids;
  Table rows;
  for (std::size_t from = 0; from < 12; ++from) {
    ids.push_back({static_cast<double>(from)});
    for (std::size_t to = 0; to < from; ++to) {
      if (from / 3 == to / 3) {
        rows.push_back({ids[from][0], ids[to][0], 0.25 * (ids[from][0] - ids[to][0])});
      }
    }
  }
  rows.push_back({0, 11, 9'999'999});
  const Arguments table{"--distances", write("d.csv", to_csv("from,to,cost", rows)), "--method"};
  Arguments options = table;
  options.insert(options.end(), {"kmedoids", "-k", "4"});
  EXPECT_THAT(cluster(write("ids.csv", to_csv("id", ids)), options).layer.flagged("medoid"),
              ElementsAre(1, 4, 7, 10));
  options = table;
  options.emplace_back("affinity");
  EXPECT_EQ(cluster(path("ids.csv"), options).report["pairwise"]["preference"], -0.25);
}

TEST_F(Features, PreferencesComeFromAValueAQuantileOrAField) {
  Table rows = three_;
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(i >= 30 && i < 33 ? -1 : -1e9);
  const std::string table = write("t.csv", to_csv("x,y,wish", rows));
  const auto found = [&](const char* option, const char* value, const char* sample = "all") {
    return cluster(table, {"--method", "affinity", option, value, "--sample", sample})
        .layer.flagged("exemplar");
  };
  EXPECT_THAT(found("--preference-field", "wish"), ElementsAre(30, 31, 32));
  EXPECT_THAT(found("--preference-field", "wish", "40"), ElementsAre(30, 31, 32));
  EXPECT_EQ(found("--preference", "-1e12").size(), 1U);
  EXPECT_EQ(found("--preference-quantile", "0.1").size(), 3U);
  EXPECT_GT(found("--preference-quantile", "0.95").size(), 20U);
}

TEST_F(Features, TheReportSaysWhetherAFitWasSampledAndWhetherItConverged) {
  for (const char* method : {"kmedoids", "affinity"}) {
    EXPECT_EQ(cluster(points_, {"--method", method}).report["pairwise"]["fit"], "exact");
    const Clustered sampled = cluster(points_, {"--method", method, "-k", "3", "--sample", "60"});
    EXPECT_EQ(sampled.report["pairwise"]["fit"], "sampled");
    EXPECT_THAT(sampled.notes, HasSubstr("a sample of 60"));
    for (std::size_t i = 0; i < three_.size(); ++i) ASSERT_EQ(sampled.clusters[i], 1 + i % 3);
  }
  const Clustered cut_short = cluster(points_, {"--method", "affinity", "--max-iterations", "40"});
  EXPECT_EQ(cut_short.report["converged"], false);
  EXPECT_THAT(cut_short.notes, HasSubstr("had not converged"));
  EXPECT_THAT(cut_short.clusters, testing::Each(testing::Gt(0)));
}

TEST_F(Features, ResourcesNeverChangeTheResult) {
  const std::string many =
      write("many.csv", to_csv("x,y", random_clouds(SampleType::kFloat64, 3500, 2, 1)));
  for (const std::string& method : methods_) {
    EXPECT_EQ(cluster(many, {"--method", method, "--threads", "1", "--memory", "64M"})
                  .layer.numbers("distance"),
              cluster(many, {"--method", method, "--threads", "5"}, "other.gpkg")
                  .layer.numbers("distance"));
  }
  expect_refused(many, {"--overwrite", "--method", "affinity", "--memory", "2M"}, "raise --memory");
  expect_refused(many, {"--overwrite", "--memory", "400K"}, "pass --memory 1M");
}

TEST_F(Features, WhereAndLayerChooseWhatIsRead) {
  cluster(points_, {"-nln", "first"}, "two.gpkg");
  convert(path("points.csv"), path("two.gpkg"), {"-update", "-nln", "second"});
  expect_refused(path("two.gpkg"), {}, "first, second; choose one with --layer");
  EXPECT_EQ(cluster(path("two.gpkg"), {"--layer", "first", "-where", "x < 2000"}).clusters.size(),
            100U);
  EXPECT_EQ(cluster(points_, {"-where", "y > 4000", "--fields", "x"}).clusters.size(), 100U);
  expect_refused(points_, {"-where", "z > 1", "--overwrite"}, "-where z > 1");
  expect_refused(points_, {"-where", "x < 0", "--overwrite"}, "no features that meet");
  expect_refused(points_, {"--overwrite"}, "several layers", 1, "two.gpkg");
}

TEST_F(Features, LikelihoodAndRejectionWorkAsForPixels) {
  const Clustered found = cluster(points_, {"-k", "3", "--reject-distance", "150"});
  const std::vector<double> distances = found.layer.numbers("distance");
  for (std::size_t i = 0; i < distances.size(); ++i) {
    EXPECT_EQ(found.clusters[i] < 0, distances[i] > 150);
  }
  EXPECT_GT(found.report["rejected"], 10);
  const std::vector<double> spreads =
      cluster(points_, {"-k", "3", "--label", "likelihood"}).layer.numbers("distance");
  EXPECT_NEAR(std::inner_product(spreads.begin(), spreads.end(), spreads.begin(), 0.0),
              2 * (300 - 3), 0.01);
}

TEST_F(Features, OptionsThatWouldBeIgnoredAreRefused) {
  for (const auto& [options, cause] : std::vector<std::pair<Arguments, std::string>>{
           {{"--damping", "0.6"}, "needs --method affinity"},
           {{"--metric", "manhattan"}, "needs --method kmedoids"},
           {{"--method", "affinity", "-k", "3", "--preference", "-1"}, "cannot be used with -k"},
           {{"--method", "kmedoids", "--tolerance", "0"},
            "--tolerance needs --method kmeans or isodata"},
           {{"--location-weight", "0.5"}, "add --fields"},
           {{"--distances", points_}, "needs --method kmedoids"},
           {{"--fields", "x,X"}, "twice"},
           {{"-lco", "NO_SUCH=1"}, "no such option"}}) {
    expect_refused(points_, options, cause, 2);
  }
  expect_refused(points_, {"--fields", "z"}, "its fields are x, y");
  expect_refused(write("t.csv", "a,b\n1,2\n"), {}, "--fields: a, b");
  expect_refused(write("w.csv", "x,y,w\n1,2,1e-320\n"), {"--weight-field", "w"}, "line 2");
  expect_refused(write("w.csv", "x,y,w\n1,2,-3\n"), {"--weight-field", "w"}, "line 2");
}

}  // namespace
}  // namespace geocluster::test
