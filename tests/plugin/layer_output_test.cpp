// The layers that `features` writes.

#include <fmt/format.h>

#include "geocluster/tests/support/layers.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LayerOutput : public FeaturesTest {
 protected:
  /// Of (properties, geometry).
  std::string write_layer(const std::vector<std::pair<std::string, std::string>>& features) const {
    std::string text;
    for (const auto& [properties, geometry] : features) {
      text += fmt::format(R"({}{{"type":"Feature","properties":{{{}}},"geometry":{}}})",
                          text.empty() ? "" : ",", properties, geometry);
    }
    return write("in.geojson", R"({"type":"FeatureCollection","features":[)" + text + "]}");
  }

  static std::string point(double x, double y) {
    return fmt::format(R"({{"type":"Point","coordinates":[{},{}]}})", x, y);
  }
};

TEST_F(LayerOutput, EveryFormatKeepsEveryValue) {
  const std::string input = write_layer(
      {{R"("name":"Żółć 東京","big":9007199254740993,"tiny":1.25e-30,"huge":1e40,"when":"2020-02-03T04:05:06","list":[1,2])",
        point(1, 2)},
       {R"("name":null,"big":-1,"tiny":0.5)", point(3, 4)}});
  const ReadLayer original(input);
  for (const char* output : {"out.gpkg", "out.shp", "out.geojson", "out.csv", "out.sqlite"}) {
    SCOPED_TRACE(output);
    const ReadLayer copy = cluster(input, {"-k", "1"}, output).layer;
    EXPECT_EQ(copy.shapes(), original.shapes());
    EXPECT_EQ(copy.texts("big"), original.texts("big"));
    for (const char* field : {"name", "when"}) {
      EXPECT_EQ(copy.texts(field)[0], original.texts(field)[0]);
    }
    for (const char* field : {"tiny", "huge"}) {
      EXPECT_EQ(copy.numbers(field), original.numbers(field));
    }
    EXPECT_THAT(copy.texts("list")[0], testing::ContainsRegex("1, ?2"));
  }
}

TEST_F(LayerOutput, AClashingFieldIsKeptAndTheNewOneRenamed) {
  const std::string input =
      write("in.csv", "x,y,Cluster,distance,fid,geom\n1000,0,a,7,same,p\n3000,0,b,8,same,q\n");
  const Clustered found = cluster(input, {"-k", "2"});
  EXPECT_THAT(found.layer.fields, ElementsAre("x", "y", "Cluster", "distance", "fid", "geom",
                                              "cluster_2", "distance_2"));
  EXPECT_THAT(found.layer.texts("Cluster"), ElementsAre("a", "b"));
  EXPECT_THAT(found.clusters, ElementsAre(1, 2));
  EXPECT_THAT(found.notes, HasSubstr("the new one is cluster_2"));
  EXPECT_THAT(cluster(input, {"-k", "2", "--cluster-field", "zone"}).layer.numbers("zone"),
              ElementsAre(1, 2));
}

TEST_F(LayerOutput, AShapefilesNamesAreShortenedApartAndTheNoteSaysHow) {
  const Clustered found =
      cluster(write("in.csv", "x,y,population_2010,population_2020,populatiéé\n100,200,1,2,3\n"),
              {"-k", "1"}, "out.shp");
  EXPECT_THAT(found.layer.fields, ElementsAre("x", "y", "population", "populati_2", "populatié",
                                              "cluster", "distance"));
  EXPECT_THAT(found.notes, HasSubstr("population_2020 is populati_2"));
}

TEST_F(LayerOutput, WhatAFormatCannotHoldIsRefused) {
  const std::string line = R"({"type":"LineString","coordinates":[[0,0],[1,1]]})";
  expect_refused(write_layer({{R"("text":")" + std::string(300, 'a') + '"', point(1, 2)}}), {},
                 "text takes 300 bytes", 1, "out.shp");
  expect_refused(write_layer({{"", point(1, 2)}, {"", line}}), {}, "one kind of geometry", 1,
                 "out.shp");
  expect_refused(path("in.geojson"), {}, "no place for geometries", 1, "out.xlsx");
  expect_refused(path("in.geojson"), {}, "no vector format", 2, "out.tif");
}

TEST_F(LayerOutput, WhatAFormatWouldDropInSilenceIsRefused) {
  cluster(write("m.csv", "n,WKT\n1,POINT M (500000 4000000 7)\n"), {"--crs", "EPSG:32633"},
          "m.gpkg");
  expect_refused(path("m.gpkg"), {}, "drops the geometries' M", 1, "out.geojson");
  const std::string plane =
      write("p.csv", "x,y,text\n500000,4000000," + std::string(300, 'a') + "\n");
  expect_refused(plane, {"--crs", "+proj=laea +lat_0=35 +datum=WGS84"}, "coordinate system", 1,
                 "out.geojson");
  expect_refused(plane, {"--crs", "EPSG:32633"}, "300 bytes", 1, "out.tab");
  expect_refused(write("q.csv", "x,y\n100,200\n"), {"--centers", path("out.dbf")}, "two outputs", 1,
                 "out.shp");
}

TEST_F(LayerOutput, TextOfAnUnknownEncodingMustBeNamed) {
  convert(write("in.csv", "WKT,name\nPOINT (100 200),Zürich\n"), path("old.shp"),
          {"-lco", "ENCODING=CP1252"});
  std::filesystem::remove(path("old.cpg"));
  expect_refused(path("old.shp"), {}, "ENCODING=CP1252");
  EXPECT_THAT(cluster(path("old.shp"), {"-oo", "ENCODING=CP1252"}).layer.texts("name"),
              ElementsAre("Zürich"));
}

TEST_F(LayerOutput, AGeoJsonsIdsAreKept) {
  const std::string input = write(
      "in.geojson",
      R"({"type":"FeatureCollection","features":[{"type":"Feature","id":205,"properties":{},"geometry":)" +
          point(1, 2) + "}]}");
  EXPECT_THAT(cluster(input).layer.numbers("id"), ElementsAre(205));
  EXPECT_EQ(cluster(input, {}, "out.geojson").layer.features[0]->GetFID(), 205);
}

TEST_F(LayerOutput, AnOutputCanBeClusteredAgain) {
  std::string input = write("in.csv", "WKT,v\nPOINT (100 200),1\nPOINT (900 200),2\n");
  for (const char* output : {"a.csv", "B.SHP", "c.csv", "d.csv"}) {
    EXPECT_THAT(cluster(input, {"-k", "2"}, output).clusters, ElementsAre(1, 2)) << output;
    input = path(output);
  }
  cluster(write("xy.csv", "x,y\n100,200\n900,200\n"), {"-k", "2"}, "e.xlsx");
  EXPECT_THAT(cluster(path("e.xlsx"), {"-k", "2"}).clusters, ElementsAre(1, 2));
}

TEST_F(LayerOutput, CentresAndHullsKeepTheLayersRangeOfLongitudes) {
  for (const auto& [crs, rows, middle] : {std::tuple("EPSG:4326", "179,1\n185,1\n182,2\n", 182),
                                          {"EPSG:4807", "197,93\n199,93\n198,94\n", 198}}) {
    cluster(write("in.csv", std::string("x,y\n") + rows),
            {"-k", "1", "--crs", crs, "--centers", path("c.gpkg"), "--hulls", path("h.gpkg")});
    EXPECT_NEAR(ReadLayer(path("c.gpkg")).features[0]->GetGeometryRef()->toPoint()->getX(), middle,
                1e-6);
    EXPECT_NEAR(bounds_of(*ReadLayer(path("h.gpkg")).features[0]->GetGeometryRef()).high.x,
                middle == 182 ? 185 : 199, 1e-9);
  }
}

TEST_F(LayerOutput, FeaturesWithoutGeometryAreKeptOrTheFormatIsRefused) {
  const std::string input = write_layer({{R"("a":1)", point(1, 2)}, {R"("a":2)", "null"}});
  for (const char* output : {"out.gpkg", "out.shp", "out.csv"}) {
    EXPECT_THAT(cluster(input, {"-k", "1"}, output).clusters, ElementsAre(1, -1));
  }
  // Older GDALs leave such features out of a FlatGeobuf.
  const Outcome outcome = run({"features", input, path("out.fgb")});
  if (outcome.status == 0) {
    EXPECT_EQ(ReadLayer(path("out.fgb")).features.size(), 2U);
  } else {
    EXPECT_THAT(outcome.err, HasSubstr("kept only 1 of 2"));
  }
}

TEST_F(LayerOutput, AGeoPackageKeepsItsIdsAndTakesAShapefilesMultipartPolygons) {
  const std::string input = write("in.csv", R"csv(n,WKT
7,"POLYGON ((0 0,0 900,900 0,0 0))"
9,"MULTIPOLYGON (((0 0,0 1,1 0,0 0)),((5 5,5 6,6 5,5 5)))"
)csv");
  cluster(input, {"-k", "1"}, "parts.shp");
  const Clustered found = cluster(path("parts.shp"), {"-k", "1"});
  EXPECT_EQ(found.layer.dataset->GetLayer(0)->GetGeomType(), wkbMultiPolygon);
  EXPECT_THAT(found.notes, testing::Not(HasSubstr("GDAL warns")));
  EXPECT_EQ(cluster(path("out.gpkg"), {"-where", "n = 9"}, "one.gpkg").layer.features[0]->GetFID(),
            2);
}

TEST_F(LayerOutput, HullsCoverTheirMembersAndAreCutAtTheAntimeridian) {
  const std::string input =
      write("in.csv", "lon,lat,v\n179,0,1\n-179,0,2\n179,2,3\n-179,2,6\n10,50,4\n");
  const Clustered found =
      cluster(input, {"-k", "2", "--hulls", path("hulls.shp"), "--centers", path("centers.gpkg")});
  const ReadLayer hulls(path("hulls.shp"));
  EXPECT_THAT(hulls.numbers("count"), ElementsAre(4, 1));
  EXPECT_NEAR(hulls.features[0]->GetGeometryRef()->toMultiPolygon()->get_Area(), 4, 1e-9);
  for (std::size_t i = 0; i < found.clusters.size(); ++i) {
    const OGRGeometry& hull =
        *hulls.features[static_cast<std::size_t>(found.clusters[i]) - 1]->GetGeometryRef();
    EXPECT_TRUE(hull.IsValid() && hull.Intersects(found.layer.features[i]->GetGeometryRef()));
  }
  EXPECT_NEAR(
      std::abs(ReadLayer(path("centers.gpkg")).features[0]->GetGeometryRef()->toPoint()->getX()),
      180, 1e-9);

  cluster(input,
          {"-k", "1", "--fields", "v", "-where", "lat < 9", "--centers", path("means.gpkg")});
  const ReadLayer means(path("means.gpkg"));
  EXPECT_THAT(means.numbers("v"), ElementsAre(3));
  EXPECT_NEAR(std::abs(means.features[0]->GetGeometryRef()->toPoint()->getX()), 180, 1e-9);
}

TEST_F(LayerOutput, NothingIsReplacedUnaskedAndNoStaleSidecarStays) {
  const std::string input = write("in.csv", "lon,lat\n1,2\n3,4\n");
  cluster(input, {"-k", "1"}, "out.shp");
  expect_refused(input, {}, "--overwrite", 1, "out.shp");
  expect_refused(input, {"--overwrite"}, "also an input", 1, "in.csv");
  expect_refused(path("out.shp"), {"--overwrite"}, "also an input", 1, "out.dbf");
  write("out.qix", "an index of the earlier layer");
  cluster(input, {"-k", "1", "--crs", "none"}, "out.shp");
  EXPECT_THAT(files(),
              ElementsAre("in.csv", "map.json", "out.cpg", "out.dbf", "out.shp", "out.shx"));
}

TEST_F(LayerOutput, AFullDiskLeavesNothing) {
  const std::string input =
      write("in.csv", to_csv("x,y", random_integers(20'000, 2, 100, 9000, 1)));
  for (const char* output : {"out.gpkg", "out.shp", "out.csv", "out.geojson"}) {
    expect_failure({"features", input, path(output)}, "cannot write", 1,
                   "trap '' XFSZ; ulimit -f 400");
  }
}

}  // namespace
}  // namespace geocluster::test
