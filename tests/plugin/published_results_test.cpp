// Results of other programs, and proven optima, on third-party data.

#include <fmt/format.h>

#include <fstream>
#include <numeric>

#include "geocluster/tests/support/layers.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;
using Published = WithFeatures<DataTest>;

TEST_F(Published, PamGivesRsObjectiveAfterBuildAndAfterSwap) {
  const ReadLayer expected(data("reference/pam_expected.csv"));
  ASSERT_EQ(expected.features.size(), 12U);
  for (const auto& row : expected.features) {
    Arguments options{"--method",    "kmedoids",
                      "--algorithm", "pam",
                      "--fields",    "all",
                      "--scale",     "none",
                      "--metric",    row->GetFieldAsString("metric"),
                      "-k",          row->GetFieldAsString("k")};
    const auto mean = [&] {
      const nlohmann::json report =
          cluster(data(fmt::format("reference/{}.csv", row->GetFieldAsString("data"))), options,
                  "out.csv")
              .report;
      return report["objective"].get<double>() / report["samples"].get<double>();
    };
    EXPECT_NEAR(mean(), row->GetFieldAsDouble("mean_dist_swap"), 1e-9) << row->GetFID();
    options.insert(options.end(), {"--max-iterations", "0"});
    EXPECT_NEAR(mean(), row->GetFieldAsDouble("mean_dist_build"), 1e-9) << row->GetFID();
  }
}

/// An OR-Library graph's shortest paths, and its k.
std::pair<Table, std::size_t> read_graph(const std::string& path) {
  std::ifstream file(path);
  std::size_t n = 0;
  std::size_t edges = 0;
  std::size_t k = 0;
  file >> n >> edges >> k;
  Table paths(n, std::vector<double>(n, 1e9));
  for (std::size_t from = 0, to = 0; file >> from >> to;) {
    file >> paths[from - 1][to - 1];
    paths[to - 1][from - 1] = paths[from - 1][to - 1];
  }
  for (std::size_t via = 0; via < n; ++via) {
    for (std::vector<double>& row : paths) {
      for (std::size_t to = 0; to < n; ++to) row[to] = std::min(row[to], row[via] + paths[via][to]);
    }
  }
  return {paths, k};
}

TEST_F(Published, TheDefaultIsWithinOnePercentOfTheProvenOptima) {
  std::ifstream optima(data("reference/pmed/pmedopt.txt"));
  std::string name;
  std::getline(optima, name);
  double excess = 0;
  for (int problem = 1; problem <= 20; ++problem) {
    double optimum = 0;
    optima >> name >> optimum;
    const auto [paths, k] = read_graph(data("reference/pmed/" + name + ".txt"));
    Table ids;
    Table rows;
    for (std::size_t from = 0; from < paths.size(); ++from) {
      ids.push_back({static_cast<double>(from)});
      for (std::size_t to = 0; to < from; ++to) {
        rows.push_back({ids[from][0], ids[to][0], paths[from][to]});
      }
    }
    const double found = cluster(write("ids.csv", to_csv("id", ids)),
                                 {"--method", "kmedoids", "-k", std::to_string(k), "--distances",
                                  write("paths.csv", to_csv("from,to,distance", rows))},
                                 "out.csv")
                             .report["objective"];
    EXPECT_GE(found, optimum);
    excess += (found / optimum - 1) / 20;
  }
  RecordProperty("mean_excess", std::to_string(excess));
  EXPECT_LT(excess, 0.01);
}

TEST_F(Published, AffinitySolvesFreyAndDuecksToyProblem) {
  const std::string toy = data("reference/ap_toy25.csv");
  EXPECT_THAT(cluster(toy, {"--method", "affinity"}).layer.flagged("exemplar"),
              ElementsAre(2, 6, 19));
  const Clustered found =
      cluster(toy, {"--method", "affinity", "--preference", "-15.561256", "--damping", "0.5"});
  EXPECT_THAT(found.layer.flagged("exemplar"), ElementsAre(2, 6, 19));
  EXPECT_NEAR(found.report["objective"], -116.689864, 1e-5);
}

// From apcluster 1.4.10 with its defaults, and from scikit-learn 1.9.1 given the same settings.
TEST_F(Published, AffinityFindsTheExemplarsOfApclusterAndScikitLearn) {
  const Clustered docks =
      cluster(data("vector/cycle_hire_xy.csv"), {"--method", "affinity", "--crs", "none"});
  EXPECT_EQ(docks.layer.flagged("exemplar"),
            (std::vector<std::size_t>{36,  49,  86,  105, 170, 181, 197, 235, 261, 262, 274,
                                      323, 354, 388, 418, 443, 469, 520, 573, 574, 598, 688}));
  EXPECT_EQ(docks.report["iterations"], 145);
  const Clustered houses = cluster(data("vector/lucas_house_sales.gpkg"),
                                   {"--method", "affinity", "-where", "fid % 20 = 0"});
  EXPECT_EQ(
      houses.layer.flagged("exemplar"),
      (std::vector<std::size_t>{4,   14,  39,  46,  77,   117,  138,  197,  271,  357, 385, 406,
                                412, 422, 432, 434, 562,  582,  593,  601,  618,  675, 678, 770,
                                862, 895, 927, 970, 1013, 1079, 1121, 1157, 1195, 1206}));
  EXPECT_EQ(houses.report["iterations"], 209);
}

}  // namespace
}  // namespace geocluster::test
