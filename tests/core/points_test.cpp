#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geocluster/core/pairwise/preference.hpp"
#include "geocluster/core/weights.hpp"
#include "geocluster/tests/support/pairs.hpp"

namespace geocluster::test {
namespace {

double between(const Points& points, PointIndex a, PointIndex b) {
  return points.between(a, b) * points.unit();
}

TEST(Points, DissimilaritiesAreThoseWorkedOnPaper) {
  const Table rows{{1e9 + 1, 2}, {1e9 + 4, 6}};
  EXPECT_EQ(between(points_of(rows, Form::kLength), 0, 1), 5);
  EXPECT_EQ(between(points_of(rows, Form::kSquaredLength), 0, 1), 25);
  EXPECT_EQ(between(points_of(rows, Form::kAbsolute), 0, 1), 7);
  EXPECT_NEAR(between(points_of({{0, 0}, {3e90, 4e90}}, Form::kLength), 0, 1), 5e90, 1e84);
}

TEST(Points, CategoriesDifferByTheirWeightOrNotAtAll) {
  const SampleBuffer samples = to_samples(SampleType::kFloat64, {{0, 0}, {1, 9}, {3, 9}, {0, 1}});
  const Points points(samples.view(), {Form::kAbsolute, {1, 0.25}, {false, true}});
  EXPECT_EQ(between(points, 0, 1), 1.5);
  EXPECT_EQ(between(points, 1, 2), 2);
  EXPECT_EQ(between(points, 0, 3), 0.5);
}

TEST(Points, ArcsAreWithinAFewRoundings) {
  for (int step = 0; step <= 20'000; ++step) {
    const auto chord = static_cast<float>(step * 1e-4);
    const double exact = 2 * std::asin(chord / 2.0);
    ASSERT_NEAR(arc_of_chord(chord), exact, 4e-7 * exact) << chord;
  }
}

TEST(Points, EqualSamplesCountOnceUnderTheFirstOrTheMostPreferred) {
  const Table rows{{5}, {7}, {5}, {-0.0}, {5}, {0}};
  const Points points = points_of(rows, Form::kLength, {1, 2, 3, 4, 5, 6});
  ASSERT_EQ(points.size(), 3U);
  EXPECT_EQ(std::tuple(points[0].sample, points[0].repeats, points[0].weight),
            std::tuple(0U, 3U, 9U));
  EXPECT_EQ(points[2].weight, 10U);
  const Points preferred(to_samples(SampleType::kFloat64, rows).view(), {Form::kLength, {1}},
                         std::vector{0.0, 0.0, 1.0, 0.0, 0.0, 0.0});
  EXPECT_EQ(preferred[1].sample, 2U);
}

TEST(Points, AValueThatDwarfsTheRestIsRefused) {
  EXPECT_THROW(points_of({{1}, {2}, {3}, {4}, {-3e38}}, Form::kLength), Error);
  EXPECT_EQ(points_of({{1}, {2}, {3}, {4}, {-9999}}, Form::kLength).size(), 5U);
}

TEST(Points, QuantilesAreThoseOfAllPairsSorted) {
  const Table rows = random_integers(150, 2, 0, 12, 1);
  std::vector<double> all;
  for (const auto& a : rows) {
    for (const auto& b : rows) {
      if (&a != &b) all.push_back(-std::pow(a[0] - b[0], 2) - std::pow(a[1] - b[1], 2));
    }
  }
  std::ranges::sort(all);
  const Points points = points_of(rows, Form::kSquaredLength);
  for (const double quantile : {0.0, 0.013, 0.5, 0.9}) {
    const double rank = quantile * static_cast<double>(all.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    EXPECT_NEAR(similarity_quantile(points, quantile, Random(0)) * points.unit(),
                std::lerp(all[below], all[below + 1], rank - std::floor(rank)), 1e-6);
  }
}

TEST(Points, TheDefaultQuantileSkipsEqualPairsIfTheyWouldMakeItZero) {
  Table rows(50, {0});
  rows.push_back({3});
  const Points points = points_of(rows, Form::kSquaredLength);
  EXPECT_EQ(similarity_quantile(points, std::nullopt, Random(0)) * points.unit(), -9);
  EXPECT_EQ(similarity_quantile(points, 0.5, Random(0)), 0);
}

TEST(Weights, WholeOnesStayAndOthersKeepTheirRatios) {
  EXPECT_EQ(to_whole_weights(std::vector{3.0, 0.0, 1e9}).values,
            (std::vector{3U, 0U, 1'000'000'000U}));
  for (const std::vector<double>& weights : Table{{0.1, 0.7, 0}, {1e30, 7e30, 0}}) {
    const WholeWeights whole = to_whole_weights(weights);
    for (std::size_t i = 0; i < 3; ++i) {
      EXPECT_NEAR(whole.values[i] * whole.unit, weights[i], 1e-8 * weights[1]);
    }
  }
}

TEST(Weights, DrawsFollowThemToWithinOne) {
  const std::vector<std::uint32_t> weights{1, 0, 500, 37, 4'000'000'000, 2'000'000};
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<std::uint32_t> drawn = draw_by_weight(weights, 10'000, Random(seed));
    ASSERT_EQ(drawn.size(), 10'000U);
    for (std::uint32_t i = 0; i < weights.size(); ++i) {
      EXPECT_LT(std::abs(static_cast<double>(std::ranges::count(drawn, i)) -
                         1e4 * weights[i] / 4'002'000'538.0),
                1);
    }
  }
}

}  // namespace
}  // namespace geocluster::test
