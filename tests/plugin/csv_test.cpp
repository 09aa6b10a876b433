// CSVs as people and spreadsheets save them.

#include "geocluster/tests/support/layers.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;

using Csv = FeaturesTest;

TEST_F(Csv, EveryDialectGivesTheCleanFilesResult) {
  const Clustered clean =
      cluster(write("clean.csv", "name,lon,lat\nA,1.5,50.125\nB,1.75,50\nC,9,41.5\n"), {"-k", "2"},
              "clean.gpkg");
  for (const char* text : {
           "name;lon;lat\nA;1,5;50,125\nB;1,75;50\nC;9;41,5\n",
           "name;lon;lat\nA;1.5;50.125\nB;1.75;50\nC;9;41.5",
           "\xEF\xBB\xBFNAME,Lon,LAT\r\nA,1.5,50.125\r\nB,1.75,50\r\nC,9,41.5\r\n",
           "name\tlon\tlat\rA\t1,5\t50,125\rB\t1,75\t50\rC\t9\t41,5\r",
           "\n,,\nname,lon,lat\n\nA,1.5,50.125\n,,\nB,1.75,50\n  \nC,9,41.5\n,,\n\n",
           "Towns, 2026\nname,lon,lat\nA,1.5,50.125\nB,1.75,50\nC,9,41.5\n",
           "Towns;;\n;;\nname;lon;lat\nA;1,5;50,125\nB;1,75;50\nC;9;41,5\n",
           "sep=;\nname;lon;lat;;\nA;1,5;50,125;;\nB;1,75;50;;\nC;9;41,5;;\n",
           "\"name\", \"lon\" , lat \n\"A\",\"1,5\",\"50,125\"\nB, \"1,75\", 50 \nC,9e0,\"41,5\"\n",
           "Report,2026,v2\nname,lon,lat\nA,1.5,50.125\nB,1.75,50\nC,9,41.5\n",
           "name,lon,lat,\nA,1.5,50.125,x\nB,1.75,50,y\nC,9,41.5,\n",
           "name|lon|lat\nA|+1.5|50.125\nB|1.75|50\nC|9|41.5\n",
       }) {
    SCOPED_TRACE(text);
    const Clustered found = cluster(write("in.csv", text), {"-k", "2"});
    EXPECT_EQ(found.layer.numbers("distance"), clean.layer.numbers("distance"));
    for (const char* field : {"name", "lon", "lat", "cluster"}) {
      EXPECT_EQ(found.layer.texts(field), clean.layer.texts(field));
    }
  }
}

TEST_F(Csv, TextStaysAsItWasWritten) {
  const std::string table =
      write("in.csv",
            "zip,note,big,v\n01234,5\" pipe,12345678901234567890123,0.1234567890123456\n"
            "99501,\"a, \"\"b\"\"\nc\",1,2\n10001,=1+1,2,3\n");
  for (const char* output : {"out.gpkg", "out.csv", "out.shp"}) {
    const Clustered found = cluster(table, {"-k", "1", "--fields", "v"}, output);
    EXPECT_THAT(found.layer.texts("zip"), ElementsAre("01234", "99501", "10001"));
    EXPECT_THAT(found.layer.texts("note"), ElementsAre("5\" pipe", "a, \"b\"\nc", "=1+1"));
    EXPECT_THAT(found.layer.texts("big"), ElementsAre("12345678901234567890123", "1", "2"));
    EXPECT_THAT(found.layer.numbers("v"), ElementsAre(0.1234567890123456, 2, 3));
  }
}

TEST_F(Csv, ListsAndCodesAreNotTakenForNumbers) {
  const ReadLayer copy =
      cluster(write("in.csv", "lon,lat,code,ids\n10.5,50,1E5,\"1,2\"\n11,51,12e10,7\n"),
              {"-k", "1"})
          .layer;
  EXPECT_THAT(copy.texts("code"), ElementsAre("1E5", "12e10"));
  EXPECT_THAT(copy.texts("ids"), ElementsAre("1,2", "7"));
}

TEST_F(Csv, OneColumnOrNoHeaderIsATableToo) {
  for (const char* text : {"v\n1.5\n2.5\n", "v\n1,5\n2,5\n", "1.5\n2.5\n", "a,1.5\nb,2.5\n",
                           "a title\nv,w\n1.5,a\n2.5,b\n"}) {
    EXPECT_THAT(cluster(write("in.csv", text), {"-k", "1", "--fields", "all", "--scale", "none"})
                    .layer.numbers("distance"),
                ElementsAre(0.5, 0.5))
        << text;
  }
  const std::string years = write("years.csv", "2019,2020\n1,2\n3,4\n");
  EXPECT_EQ(cluster(years, {"-k", "1", "--fields", "2020", "-oo", "HEADERS=YES"}).clusters.size(),
            2U);
}

TEST_F(Csv, OtherColumnsAndEncodingsCanBeNamed) {
  const std::string table = write("in.csv", "ort,rechts,hoch\nK\xF6ln,1000,2000\nBonn,1006,2008\n");
  expect_refused(table, {}, "ENCODING=CP1252");
  const Clustered found = cluster(
      table, {"-k", "1", "-oo", "ENCODING=CP1252", "--xy", "rechts,hoch", "--crs", "EPSG:25832"});
  EXPECT_THAT(found.layer.texts("ort"), ElementsAre("Köln", "Bonn"));
  EXPECT_THAT(found.layer.numbers("distance"), ElementsAre(5, 5));
  EXPECT_STREQ(found.layer.dataset->GetLayer(0)->GetSpatialRef()->GetAuthorityCode(nullptr),
               "25832");
}

TEST_F(Csv, AFaultIsNamedWithItsLine) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"Title\n\na,b\n1,2\n\n3,n/a\n4,5\n",
            "line 6 of " + path("in.csv") + " (data row 2): b is \"n/a\""},
           {"a;b\n1,5;2,5\n3,5;oops\n", "b is \"oops\""},
           {"a;b\n1,5;2,5\n3,5;1.234\n", "b is \"1.234\""},
           {"a,b\n1.5,\"1,234\"\n", "b is \"1,234\""},
           {"a,b\n1,2\n3,4,5\n6,7\n", "line 3 of " + path("in.csv") + " has 3 values"},
           {"a,b\n1,2\n3,4\n5,\"6\n7,8\n", "line 4"},
           {"a,b\n1,\"2\n3,4\n5,\"6\"\n7,8\n", "line 2"},
           {"a;b\n1;1.234\n2;900\n", "thousands"},
           {"n,a,b\nx,1,2\ny,3,4\nTotal,4,6\n,,\n", "line 4"},
           {"a,b\n", "no features"},
           {"\n\n", "is empty"}}) {
    expect_refused(write("in.csv", text), {"--fields", "a,b"}, cause);
  }
  expect_refused(write("in.csv", "n,WKT\n1,POINT (1 2)\n2,POINT (3\n"), {}, "line 3");
  const std::string slip = write("in.csv", "x,y,v\n1,2,3\n3,NA,4\n5,6,five\n");
  expect_refused(slip, {}, "y is \"NA\"");
  expect_refused(slip, {"--fields", "v", "--metric", "gower", "--method", "kmedoids"},
                 "v is \"five\"");
  EXPECT_THAT(cluster(slip, {"-k", "1", "--nodata", "NA"}).clusters, ElementsAre(1, -1, 1));
}

}  // namespace
}  // namespace geocluster::test
