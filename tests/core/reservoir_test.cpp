#include "geocluster/core/reservoir.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "geocluster/core/parallel.hpp"
#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {
namespace {

/// Draws from samples whose values are their indices.
std::vector<double> draw(std::size_t population, std::size_t size, std::size_t block_size) {
  const TableSource source(
      SampleType::kFloat32,
      make_table(population, 1, [](std::size_t i, std::size_t) { return static_cast<double>(i); }),
      block_size);
  Reservoir reservoir(SampleType::kFloat32, 1, size, Random(5));
  parallel_each(source.block_count(), [&](std::size_t i) { reservoir.offer(source.read(i)); });
  const SampleBuffer sample = std::move(reservoir).take();
  const auto* values = sample.view().band<float>(0);
  return {values, values + sample.view().count};
}

TEST(Reservoir, TakesTheLeastKeysInOrderHoweverTheyArrive) {
  std::vector<double> expected(50'000);
  std::ranges::iota(expected, 0);
  std::ranges::sort(expected, {},
                    [](double index) { return Random(5).bits(static_cast<std::uint64_t>(index)); });
  for (const std::size_t size : {60'000U, 50'000U, 3000U, 1U}) {
    expected.resize(std::min(size, expected.size()));
    for (const std::size_t block_size : {13U, 50'000U}) {
      EXPECT_EQ(draw(50'000, size, block_size), expected);
    }
  }
}

TEST(Reservoir, APrefixIsSpreadEvenly) {
  const std::vector<double> sample = draw(100'000, 20'000, 1000);
  std::vector<int> tenths(10);
  for (std::size_t i = 0; i < 5000; ++i) ++tenths[static_cast<std::size_t>(sample[i]) / 10'000];
  for (const int count : tenths) EXPECT_NEAR(count, 500, 85);  // Four standard deviations.
}

}  // namespace
}  // namespace geocluster::test
