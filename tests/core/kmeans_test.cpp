#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <set>

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/seeding.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/fitting.hpp"
#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {
namespace {

using enum SampleType;
using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

LloydResult run_lloyd(const Table& samples, const Table& start, StoppingRule rule) {
  const SampleBuffer buffer = to_samples(kFloat64, samples);
  SampleStore store(buffer.view(), already_started(cpu::make_device()));
  return lloyd(store, space_of(buffer.view()), to_centers(start), start.size(), rule);
}

TEST(Lloyd, WorkedByHand) {
  // {0} {1 2 10 11}, then {0 1 2} {10 11}, then no change.
  const LloydResult result = run_lloyd({{0}, {1}, {2}, {10}, {11}}, {{0}, {1}}, {100, 0});
  EXPECT_EQ(to_table(result.centers), (Table{{1}, {10.5}}));
  EXPECT_THAT(result.changes, ElementsAre(5, 2, 0));
  EXPECT_EQ(result.squared_error, 2.5);
  EXPECT_TRUE(result.converged);
}

TEST(Lloyd, StopsAtTheLimitOrTheTolerance) {
  const Table samples{{0}, {1}, {2}, {10}, {11}};
  const LloydResult limited = run_lloyd(samples, {{0}, {1}}, {1, 0});
  EXPECT_EQ(to_table(limited.centers), (Table{{0}, {6}}));
  EXPECT_EQ(limited.squared_error, 0 + 1 + 4 + 16 + 25);  // After one more assignment.
  EXPECT_FALSE(limited.converged);

  EXPECT_THAT(run_lloyd(samples, {{0}, {1}}, {100, 0.4}).changes, ElementsAre(5, 2));
  EXPECT_EQ(to_table(run_lloyd(samples, {{0}, {99}}, {0, 0}).centers), (Table{{0}, {99}}));
}

TEST(Lloyd, AnEmptyClusterTakesTheFarthestSample) {
  const LloydResult result = run_lloyd({{0}, {2}, {10}, {11}, {30}}, {{1}, {-50}, {12}}, {100, 0});
  EXPECT_EQ(to_table(result.centers), (Table{{1}, {30}, {10.5}}));
}

TEST(Lloyd, FillsEveryClusterThatTheValuesAllow) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Table samples = random_integers(40, 2, 0, 2 + static_cast<int>(seed % 3), seed);
    const std::set distinct(samples.begin(), samples.end());
    const std::size_t k = 2 + seed % 20;
    const Table centers = to_table(
        run_lloyd(samples, random_integers(k, 2, -9, 9, seed + 1), {1 + seed % 4, 0}).centers);
    const std::vector<Label> labels = reference_assign(samples, centers).labels;
    EXPECT_EQ(centers.size(), std::min(k, distinct.size())) << seed;
    EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), centers.size()) << seed;
  }
}

TEST(Lloyd, TheMeanOfEqualValuesIsThatValue) {
  const LloydResult result = run_lloyd(Table(1001, {0.1, 1e-7 / 3}), {{0, 0}, {1, 1}}, {100, 0});
  EXPECT_EQ(to_table(result.centers), (Table{{0.1, 1e-7 / 3}}));
  EXPECT_EQ(result.squared_error, 0);
  EXPECT_TRUE(result.converged);
}

TEST(Seeding, DrawsInProportionToSquaredDistance) {
  const SampleBuffer samples = to_samples(kUInt8, {{0}, {1}, {3}});
  const SampleSpace space = space_of(samples.view());
  double from_zero = 0;
  double then_one = 0;
  for (std::uint64_t seed = 0; seed < 6000; ++seed) {
    const Centers centers = seed_centers(space, samples.view(), 2, 1, Random(seed));
    from_zero += centers[0][0] == 0 ? 1 : 0;
    then_one += centers[0][0] == 0 && centers[1][0] == 1 ? 1 : 0;
  }
  EXPECT_NEAR(from_zero / 6000, 1.0 / 3, 0.025);
  EXPECT_NEAR(then_one / from_zero, 1.0 / (1 + 9), 0.025);
}

TEST(Seeding, MoreTrialsGiveBetterCenters) {
  const Table table = random_clouds(kUInt16, 2000, 4, 1);
  const SampleBuffer samples = to_samples(kUInt16, table);
  const auto total_error = [&](std::size_t trials) {
    double total = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const Centers centers =
          seed_centers(space_of(samples.view()), samples.view(), 7, trials, Random(seed));
      total += reference_assign(table, to_table(centers)).squared_error;
    }
    return total;
  };
  EXPECT_LT(total_error(4), 0.9 * total_error(1));
}

TEST(KMeans, FindsSeparatedGroupsOfUnequalSize) {
  const Table means{{10, 10}, {10, 200}, {200, 10}, {120, 120}, {240, 240}};
  const Table samples = make_table(300'000, 2, [&](std::size_t i, std::size_t b) {
    const std::size_t pair = i / 2;
    return means[pair % 100 == 0 ? 4 : pair % 4][b] + (i % 2 == 0 ? 3 : -3);
  });
  const Fit result = fit(kUInt8, samples, with_k(5));
  EXPECT_THAT(to_table(result.last_stage.centers), UnorderedElementsAreArray(means));
  EXPECT_EQ(result.fitted_samples, samples.size());
  EXPECT_TRUE(result.last_stage.converged);
}

TEST(KMeans, ValuesThatTheSampleMissesStillFillTheClusters) {
  Table samples(20'000, {7});
  samples[123] = {8};
  samples[19'999] = {200};
  FitOptions options = with_k(4);
  options.sample = 10;
  EXPECT_THAT(to_table(fit(kUInt8, samples, options).last_stage.centers),
              UnorderedElementsAreArray(Table{{7}, {8}, {200}}));
}

TEST(KMeans, RestartsLowerTheErrorAndTheSeedMatters) {
  const Table samples = random_clouds(kUInt16, 3000, 3, 2);
  FitOptions options = with_k(20);
  const double many = fit(kUInt16, samples, options).last_stage.squared_error;
  options.restarts = 1;
  const double one = fit(kUInt16, samples, options).last_stage.squared_error;
  options.seed = 1;
  EXPECT_LT(many, one);
  EXPECT_NE(fit(kUInt16, samples, options).last_stage.squared_error, one);
}

TEST(KMeans, OnlyVeryLargeRastersEndOnASample) {
  constexpr std::uint64_t kLimit = std::uint64_t{1} << 28;
  FitOptions options;
  EXPECT_TRUE(plan_fit(options, kLimit, 4).on_all);
  EXPECT_FALSE(plan_fit(options, kLimit + 1, 4).on_all);
  EXPECT_EQ(plan_fit(options, kLimit + 1, 4).sample_size, 1U << 20);
  EXPECT_TRUE(plan_fit(options, kLimit + 1, 1, to_centers({{1}})).on_all);
  options.sample = FitOptions::kAllSamples;
  EXPECT_TRUE(plan_fit(options, kLimit + 1, 4).on_all);
}

class WholeFit : public BackEndTest {};

TEST_P(WholeFit, IsTheSameOnEveryBackEnd) {
  for (const SampleType type : {kUInt16, kFloat32}) {
    const Table samples = random_clouds(type, 20'000, 6, 3);
    FitOptions options = with_k(9);
    options.restarts = 3;
    const LloydResult result = fit(type, samples, options, device()).last_stage;
    hwy::SetSupportedTargetsForTest(0);
    const LloydResult expected = fit(type, samples, options).last_stage;
    hwy::SetSupportedTargetsForTest(GetParam().simd_target);
    EXPECT_EQ(result.centers, expected.centers);
    EXPECT_EQ(result.squared_error, expected.squared_error);
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, WholeFit, testing::ValuesIn(back_ends()), back_end_name);

}  // namespace
}  // namespace geocluster::test
