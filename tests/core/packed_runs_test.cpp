#include "geocluster/core/packed_runs.hpp"

#include <gtest/gtest.h>

#include "geocluster/core/random.hpp"

namespace geocluster::test {
namespace {

TEST(PackedRuns, RunsOfEverySizeComeBack) {
  const Random random(1);
  std::vector<IndexRun> runs;
  for (std::uint64_t i = 0, end = 0; i < 1000; ++i, end = runs.back().first + runs.back().count) {
    runs.push_back({end + (random.bits(2 * i) >> (14 + i % 50)),
                    1 + (random.bits(2 * i + 1) >> (33 + i % 31))});
  }
  const std::vector<IndexRun> unpacked = PackedRuns(runs).unpack();
  ASSERT_EQ(unpacked.size(), runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    ASSERT_EQ(unpacked[i].first, runs[i].first);
    ASSERT_EQ(unpacked[i].count, runs[i].count);
  }
}

TEST(PackedRuns, AShortRunTakesTwoBytes) {
  EXPECT_EQ(PackedRuns(std::vector<IndexRun>{{1, 1}, {3, 127}, {257, 5}}).bytes(), 6U);
}

}  // namespace
}  // namespace geocluster::test
