// Whole fits, on data whose clusters are known.

#include <gmock/gmock.h>

#include <cmath>

#include "geocluster/core/cpu/cpu_range_engine.hpp"
#include "geocluster/tests/support/fitting.hpp"
#include "geocluster/tests/support/naive_mafia.hpp"
#include "geocluster/tests/support/planted.hpp"

namespace geocluster::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

mafia::Outcome run_mafia(SampleType type, const Table& rows, const MafiaOptions& own = {},
                         std::size_t k = 0) {
  FitOptions options = with_k(k, Method::kMafia);
  if (k == 0) options.k.reset();
  options.mafia = own;
  return fit(type, rows, options).mafia.value_or(mafia::Outcome());
}

MafiaOptions with_alpha(double alpha) {
  MafiaOptions options;
  options.alpha = alpha;
  return options;
}

Planted::Recovered recover(const Planted& planted, const mafia::Outcome& outcome) {
  return planted.recovered(outcome.rules,
                           cpu::label_by_rules(outcome.rules, planted.samples.view()));
}

TEST(Mafia, ThePapersGridGivesTheNaiveClusters) {
  std::size_t of_many_boxes = 0;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    const Table rows = seed % 2 == 0
                           ? blobs(random_integers(4, 4, 60, 190, seed), 1500, 12, seed)
                           : Planted({1500, 5, 3, 3, 0.2, SampleType::kUInt8, seed}).rows();
    const mafia::PaperGrid grid{
        .alpha = seed % 4 < 2 ? 1.5 : 0.4, .beta = seed < 8 ? 0.25 : 0.5, .windows = 16};
    MafiaOptions options = with_alpha(grid.alpha);
    options.beta = grid.beta;
    options.windows = grid.windows;
    options.keeps_redundant = true;
    std::multiset<ClusterMembers> found;
    for (const mafia::Rule& rule : run_mafia(SampleType::kInt16, rows, options).rules) {
      found.insert(members_of(rule, rows));
      of_many_boxes += rule.size() > 1 ? 1U : 0U;
    }
    ASSERT_THAT(found, testing::Not(IsEmpty()));
    ASSERT_TRUE(found == naive_mafia(rows, grid)) << seed;
  }
  EXPECT_GT(of_many_boxes, 0U);
}

TEST(Mafia, UniformNoiseHasNoCluster) {
  struct Noise {
    SampleType type;
    double levels, step;
  };
  for (const auto [type, levels, step] : {Noise{SampleType::kUInt8, 256, 1},
                                          {SampleType::kUInt8, 100, 2.56},
                                          {SampleType::kUInt8, 180, 1.42},
                                          {SampleType::kUInt8, 200, 1.28},
                                          {SampleType::kUInt16, 256, 257},
                                          {SampleType::kUInt16, 1999, 1},
                                          {SampleType::kFloat32, 1 << 20, 0x1p-20},
                                          {SampleType::kFloat64, 1500, 0.1},
                                          {SampleType::kFloat64, 10, 1}}) {
    for (const auto& [count, bands] : {std::pair(100U, 12U), {500, 3}, {3000, 1}, {40'000, 4}}) {
      const Table rows = make_table(count, bands, [&](std::size_t i, std::size_t b) {
        const double value = std::floor(levels * Random(count + b).unit(i)) * step;
        return holds_integers(type) ? std::floor(value) : value;
      });
      SCOPED_TRACE(testing::Message() << levels << ' ' << step << ' ' << count);
      EXPECT_THAT(run_mafia(type, rows).rules, IsEmpty());
      EXPECT_THAT(run_mafia(type, rows, {}, 5).rules, IsEmpty());
      EXPECT_THAT(run_mafia(type, rows, with_alpha(1.5)).rules, IsEmpty());
    }
  }
}

TEST(Mafia, DefaultsFindPlantedBoxesEvenWhereTheirRangesOverlap) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const Planted planted({.samples = 20'000,
                           .bands = 16,
                           .box_bands = 3 + seed % 12,
                           .boxes = 1 + seed % 3,
                           .type = seed % 2 == 0 ? SampleType::kFloat32 : SampleType::kUInt8,
                           .seed = seed});
    const mafia::Outcome outcome = run_mafia(planted.samples.view().type, planted.rows());
    EXPECT_THAT(outcome.rules, SizeIs(planted.boxes.size())) << seed;
    EXPECT_GT(recover(planted, outcome).members, 0.99) << seed;
  }
}

TEST(Mafia, StraysFillAndConstantBandsNeitherHideNorMakeClusters) {
  for (const std::size_t boxes : {0U, 3U}) {
    const Planted planted({.samples = 5000, .bands = 8, .box_bands = 3, .boxes = boxes});
    for (const auto& [value, count] :
         {std::pair(150.0, 1), {108, 1}, {-9999, 1}, {-9999, 100}, {65535, 2000}}) {
      Table rows = planted.rows();
      std::fill_n(rows.begin(), count, std::vector(8, value));
      for (std::vector<double>& row : rows) row.push_back(5);
      const mafia::Outcome outcome = run_mafia(SampleType::kFloat32, rows);
      EXPECT_THAT(outcome.rules, SizeIs(boxes)) << value << ' ' << count;
      EXPECT_EQ(recover(planted, outcome).boxes, boxes) << value << ' ' << count;
    }
  }
}

TEST(Mafia, EachFlatValueIsAClass) {
  for (const std::vector<std::size_t>& sizes : {std::vector<std::size_t>{3000, 3000},
                                                {2000, 2000, 2000},
                                                {9000, 700, 250, 150},
                                                {19'900, 100}}) {
    Table rows;
    std::vector<mafia::Rule> expected;
    for (const std::size_t size : sizes) {
      const double value = 10 + 70 * static_cast<double>(expected.size());
      rows.insert(rows.end(), size, {value});
      expected.push_back({{{0, value, value + 1}}});
    }
    EXPECT_THAT(run_mafia(SampleType::kUInt8, rows).rules,
                testing::UnorderedElementsAreArray(expected));
  }
}

TEST(Mafia, DistinctClassesAreCountedBeyondTheUsualEight) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Table rows = blobs(random_integers(12, 10, 20, 235, seed), 12'000, 3, seed);
    EXPECT_THAT(run_mafia(SampleType::kInt16, rows).rules.size(),
                testing::AllOf(testing::Ge(12U), testing::Le(14U)))
        << seed;
  }
}

TEST(Mafia, ABoxInSixtyBandsTakesFewPasses) {
  const Planted planted({.samples = 4000, .bands = 80, .box_bands = 60, .boxes = 1, .noise = 0.5});
  const mafia::Outcome outcome = run_mafia(SampleType::kFloat32, planted.rows());
  EXPECT_EQ(recover(planted, outcome).boxes, 1U);
  EXPECT_LE(outcome.passes, 2U);
}

TEST(Mafia, ManyNarrowPeaksAreNoNoise) {
  const Table peaks = make_table(20, 1, [](auto j, auto) { return 12 * static_cast<double>(j); });
  EXPECT_THAT(run_mafia(SampleType::kInt16, blobs(peaks, 40'000, 2, 1)).rules, SizeIs(20));
}

TEST(Mafia, TheLimitIsOnTheWorkThatAllSamplesTake) {
  const Table rows = random_integers(80'000, 6, 0, 999, 1);
  MafiaOptions options = with_alpha(0.03);
  options.beta = 1;
  options.uniform_windows = 100;
  options.most_work = run_mafia(SampleType::kInt16, rows, options).work;
  EXPECT_EQ(run_mafia(SampleType::kInt16, rows, options).work, options.most_work);
  --options.most_work;
  EXPECT_THROW(run_mafia(SampleType::kInt16, rows, options), Error);
}

TEST(Mafia, KKeepsTheLargestClustersAndInventsNone) {
  const Planted planted({.samples = 9000, .bands = 12, .box_bands = 4});
  const mafia::Outcome two = run_mafia(SampleType::kFloat32, planted.rows(), {}, 2);
  EXPECT_EQ(recover(planted, two).boxes, 2U);
  EXPECT_EQ(two.surplus, 1U);
  EXPECT_THAT(run_mafia(SampleType::kFloat32, planted.rows(), {}, 8).rules, SizeIs(3));
}

TEST(Mafia, SlicesNeverOverlapAndNumberK) {
  for (const std::size_t bands : {1U, 3U, 40U}) {
    const Table shared = blobs({{1000}}, 6000, 100, bands);
    const Table own = blobs({std::vector<double>(bands)}, 6000, 30, 0);
    const Table rows =
        make_table(6000, bands, [&](auto i, auto b) { return shared[i][0] + own[i][b]; });
    for (const std::size_t k : {1U, 2U, 7U, 30U}) {
      const mafia::Outcome outcome = run_mafia(SampleType::kInt16, rows, {}, k);
      ASSERT_THAT(outcome.rules, SizeIs(k)) << bands;
      std::vector<int> holders(rows.size());
      for (const mafia::Rule& rule : outcome.rules) {
        const auto [named, members] = members_of(rule, rows);
        EXPECT_LE(named.size(), 4U);
        for (const std::size_t i : members) ++holders[i];
      }
      EXPECT_EQ(std::ranges::max(holders), 1);
      EXPECT_GT(std::ranges::count(holders, 1), 5700);
    }
  }
}

}  // namespace
}  // namespace geocluster::test
