#include <cmath>

#include "geocluster/core/covariance.hpp"
#include "geocluster/tests/support/maps.hpp"

namespace geocluster::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class ReportPage : public MapTest {
 protected:
  std::string page_of(const Arguments& job) const {
    const Outcome outcome = run(job + Arguments{"--overwrite", "--report", path("page.html")});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_file(path("page.html"));
  }

  static std::vector<std::string> between(std::string_view page, std::string_view opening,
                                          std::string_view closing) {
    std::vector<std::string> found;
    for (std::size_t start = page.find(opening); start != std::string::npos;
         start = page.find(opening, start)) {
      start += opening.size();
      found.emplace_back(page.substr(start, page.find(closing, start) - start));
    }
    return found;
  }
};

TEST_F(ReportPage, HasEverySectionAndNeedsNoOtherFile) {
  const std::string scene = sample("landsat7_olinda.tif");
  classify(scene, {"-k", "3"});
  const std::string page =
      page_of({"classify", scene, path("out.tif"), "-k", "3-6", "--reference", path("map.tif")});
  EXPECT_THAT(between(page, "<h2>", "</h2>"),
              testing::ElementsAre("Legend", "Signatures", "Separability", "Convergence",
                                   "Number of classes", "Accuracy", "Notes", "Command"));
  EXPECT_THAT(between(page, "src=\"", ","),
              testing::ElementsAre("data:image/png;base64", "data:image/png;base64"));
  EXPECT_THAT(page, Not(HasSubstr("href")));
}

TEST_F(ReportPage, IsWrittenByEveryCommand) {
  const std::string map = write_map(random_map({30, 20}, 3, true, 0.8, 1));
  const std::string image = write_image(30, random_integers(600, 1, 1, 99, 2));
  const std::string towns = write("towns.csv", "x,y,a,b\n0,0,1,2\n1,0,2,1\n9,9,7,7\n");
  for (const auto& [job, expected] :
       {std::pair(Arguments{"segment", image, path("out.tif")}, "Segments"),
        {{"segment", image, path("out.tif"), "--classes", path("c.tif"), "-k", "2"},
         "Separability"},
        {{"classify", image, path("out.tif"), "--method", "mafia"}, "<th>Rule</th>"},
        {{"refine", map, path("out.tif"), "--min-size", "3", "--image", image}, "Signatures"},
        {{"polygonize", map, path("out.gpkg")}, "Polygons"},
        {{"assess", map, map}, "100.0%"},
        {{"features", towns, path("out.csv"), "-k", "2"}, "Legend"},
        {{"features", towns, path("out.csv"), "-k", "2", "--fields", "a,b"}, "Signatures"}}) {
    EXPECT_THAT(page_of(job), HasSubstr(expected));
  }
}

TEST_F(ReportPage, KeepsNamesAsTextAndGivesACommandThatRunsAgain) {
  const std::string map = write_map({2, {1, 2}}, "it's <i>.tif");
  const std::string table = write("table.csv", "1,1,<script>{0}&\n");
  const std::string page =
      page_of({"refine", map, path("out.tif"), "--recode", table, "--reference", map});
  EXPECT_THAT(page, HasSubstr("&lt;script&gt;{0}&amp;"));
  EXPECT_THAT(page, Not(testing::AnyOf(HasSubstr("<script"), HasSubstr("<i>"))));

  const std::string command = CPLString(between(page, "<pre>geocluster", "</pre>").at(0))
                                  .replaceAll("&lt;", "<")
                                  .replaceAll("&gt;", ">");
  std::filesystem::remove(path("out.tif"));
  EXPECT_EQ(run({}, "set -- \"$1\"" + command).status, 0);
  EXPECT_TRUE(files().contains("out.tif"));
}

TEST_F(ReportPage, SuggestsMergingOnlyClassesThatAreAlike) {
  Plane map{30, {}};
  for (int i = 0; i < 900; ++i) map.values.push_back(1 + i % 3);
  const std::string image =
      write_image(30, blobs({{100, 100}, {900, 900}, {104, 100}}, 900, 10, 1));
  const std::string page =
      page_of({"polygonize", write_map(map), path("out.gpkg"), "--image", image});
  EXPECT_THAT(between(page, "<li><span", "</li>"),
              testing::ElementsAre(testing::ContainsRegex("Class 1 and .*Class 3: 0\\.")));
}

TEST(JeffriesMatusita, FollowsItsDefinition) {
  const Matrix distances =
      jeffries_matusita({{1000, {0, 0}, {{2, 1}, {1, 2}}}, {1000, {3, 1}, {{4, 0}, {0, 1}}}});
  // The mean covariance is {{3, 0.5}, {0.5, 1.5}}, and the determinants are 3, 4 and 4.25.
  const double bhattacharyya =
      (1.5 * 9 - 2 * 0.5 * 3 + 3 * 1) / 4.25 / 8 + std::log(4.25 / std::sqrt(12)) / 2;
  EXPECT_NEAR(distances[0][1], 2 * (1 - std::exp(-bhattacharyya)), 1e-5);
}

}  // namespace
}  // namespace geocluster::test
