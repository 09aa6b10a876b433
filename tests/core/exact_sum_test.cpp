#include "geocluster/core/exact_sum.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "geocluster/core/random.hpp"
#include "geocluster/core/statistics.hpp"
#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {
namespace {

TEST(ExactSum, KeepsWhatRoundingWouldLose) {
  ExactSum sum;
  for (const double term : {1e200, 3.5, -1e200, 0x1p-1074, -3.5}) sum.add(term);
  EXPECT_EQ(sum.value(), 0x1p-1074);
}

TEST(ExactSum, ProductsAreNotRounded) {
  ExactSum sum;
  sum.add_product(0x1p40 + 1, 0x1p40 - 1);
  sum.add(-0x1p80);
  EXPECT_EQ(sum.value(), -1);
}

TEST(ExactSum, TermsCancelInAnyOrder) {
  const auto term = [](std::uint64_t i) {
    return std::ldexp(Random(1).unit(i) - 0.5, static_cast<int>(Random(2).bits(i) % 600) - 300);
  };
  ExactSum sum;
  sum.add(-0.1);
  for (std::uint64_t i = 0; i < 1000; ++i) sum.add(term(i));
  for (std::uint64_t i = 0; i < 1000; ++i) sum.add(-term(i * 7 % 1000));
  EXPECT_DOUBLE_EQ(sum.value(), -0.1);
}

TEST(Statistics, WorkedByHand) {
  for (const double offset : {0.0, -20.0, 1e15}) {
    Table values{{2}, {4}, {4}, {4}, {5}, {5}, {7}, {9}};
    for (auto& row : values) row[0] += offset;
    const SampleType type = offset > 0 ? SampleType::kFloat64 : SampleType::kInt16;
    const Statistics statistics(to_samples(type, values).view());
    EXPECT_EQ(statistics.mean(0), 5 + offset);
    EXPECT_EQ(statistics.deviation(0), 2);
    EXPECT_EQ(statistics.bands[0].min, 2 + offset);
    EXPECT_EQ(statistics.bands[0].max, 9 + offset);
  }
}

TEST(Statistics, DoNotDependOnHowTheSamplesAreDivided) {
  for (const SampleType type : {SampleType::kUInt16, SampleType::kFloat32, SampleType::kFloat64}) {
    const Table samples = random_clouds(type, 10'000, 1, 3);
    ExactSum sum;
    ExactSum squares;
    for (const auto& row : samples) {
      sum.add(row[0]);
      squares.add_product(row[0], row[0]);
    }
    for (const std::size_t block_size : {37U, 4099U}) {
      const TableSource source(type, samples, block_size);
      Statistics total(1);
      for (std::size_t i = source.block_count(); i-- > 0;) {
        total += Statistics(source.read(i).samples.view());
      }
      total.bands[0].sum.add_product(sum, -1);
      total.bands[0].squares.add_product(squares, -1);
      EXPECT_EQ(total.bands[0].sum.value(), 0);
      EXPECT_EQ(total.bands[0].squares.value(), 0);
    }
  }
}

}  // namespace
}  // namespace geocluster::test
