#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>
#include <regex>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/pairwise/exemplars.hpp"
#include "geocluster/core/pairwise/messages.hpp"
#include "geocluster/core/pairwise/preference.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/pairs.hpp"

namespace geocluster::test {
namespace {

/// Each point's differs, around a quantile of the similarities.
std::vector<float> preferences_for(const Points& points, double quantile) {
  const double usual = similarity_quantile(points, quantile, Random(0));
  std::vector<float> preferences(points.size());
  for (std::size_t i = 0; i < preferences.size(); ++i) {
    preferences[i] = static_cast<float>(usual * (1 + Random(1).unit(i)));
  }
  return preferences;
}

class Sweeps : public BackEndTest {};

TEST_P(Sweeps, MessagesAreThoseOfWholeMatrices) {
  const FutureDevice own = device();
  for (const Form form : kForms) {
    for (const auto& [count, bands, quantile] :
         {std::tuple(2U, 1U, 0.5), {33, 7, 0.1}, {300, 2, 0.9}}) {
      const Points points = random_points(form, count, bands, count);
      const std::vector<float> preferences = preferences_for(points, quantile);
      const TiledPoints tiled(points, {});
      Messages messages(tiled, preferences, 0.75F, own.get()->begin_pairs(kAnyBytes));
      ReferenceMessages reference(points, preferences, 0.75);
      for (int iteration = 0; iteration < 30; ++iteration) {
        messages.iterate();
        const std::vector<double> expected = reference.iterate();
        const std::vector<float> evidence = messages.evidence();
        for (std::size_t k = 0; k < count; ++k) {
          ASSERT_NEAR(evidence[k], expected[k], 1e-3 * (std::abs(expected[k]) - preferences[k]))
              << static_cast<int>(form) << ' ' << count << ' ' << iteration;
        }
      }
    }
  }
}

TEST_P(Sweeps, EveryBackEndGivesTheSameBits) {
  const FutureDevice own = device();
  for (const Form form : {Form::kSquaredLength, Form::kArc, Form::kLookup}) {
    const Points points = random_points(form, 700, 3, 1);
    const std::vector<float> preferences = preferences_for(points, 0.6);
    const auto evidence_on = [&](Device& chosen, std::int64_t simd_target) {
      hwy::SetSupportedTargetsForTest(simd_target);
      const TiledPoints tiled(points, {});
      Messages messages(tiled, preferences, 0.9F, chosen.begin_pairs(kAnyBytes));
      for (int iteration = 0; iteration < 60; ++iteration) {
        messages.iterate(iteration < 50 ? 0 : 0.01F);
      }
      return messages.evidence();
    };
    EXPECT_EQ(evidence_on(*own.get(), GetParam().simd_target), evidence_on(*cpu::make_device(), 0));
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Sweeps, testing::ValuesIn(back_ends()), back_end_name);

Affinity on_cpu(const Points& points, const AffinityRules& rules = {},
                std::size_t bytes = kAnyBytes) {
  return {points, rules, already_started(cpu::make_device()), bytes};
}

std::vector<double> median_for(const Points& points) {
  std::vector<double> preferences(points.size(), similarity_quantile(points, 0.5, Random(0)));
  return preferences;
}

TEST(Affinity, ARowWithManyChangesOfBestKeepsAllItsBonuses) {
  // Little damping makes a line of points swing, so each row's best keeps moving.
  const Points points =
      points_of(random_clouds(SampleType::kFloat64, 200, 1, 3), Form::kSquaredLength);
  const std::vector<float> preferences = preferences_for(points, 0.02);
  const TiledPoints tiled(points, {});
  Messages messages(tiled, preferences, 0.96875F, cpu::make_device()->begin_pairs(kAnyBytes));
  ReferenceMessages reference(points, preferences, 0.96875);
  std::vector<double> expected;
  for (int iteration = 0; iteration < 200; ++iteration) {
    messages.iterate();
    expected = reference.iterate();
  }
  EXPECT_THAT(messages.evidence(),
              testing::Pointwise(testing::FloatNear(-1e-3F * preferences[0]), expected));
}

TEST(Affinity, ItConvergesOnAGridFullOfTies) {
  const Table grid = make_table(900, 2, [](std::size_t i, std::size_t b) {
    return static_cast<double>(b == 0 ? i / 30 : i % 30);
  });
  const Points points = points_of(grid, Form::kSquaredLength);
  const Exemplars exemplars = on_cpu(points).run(median_for(points));
  EXPECT_TRUE(exemplars.converged);
  EXPECT_THAT(exemplars.points.size(), testing::AllOf(testing::Gt(15U), testing::Lt(40U)));
}

TEST(Affinity, CrowdsOfAllButEqualPointsAreMergedSoThatItConverges) {
  const Points points =
      points_of(blobs({{0, 0, 0}, {1e6, 0, 0}, {0, 2e6, 0}}, 3000, 50, 1), Form::kSquaredLength);
  const Exemplars exemplars = on_cpu(points).run(median_for(points));
  EXPECT_TRUE(exemplars.converged);
  EXPECT_EQ(exemplars.aid, Aid::kMerging);
  EXPECT_EQ(exemplars.points.size(), 3U);
  const Exemplars unaided =
      on_cpu(points, {.max_iterations = 150, .most_aid = Aid::kNone}).run(median_for(points));
  EXPECT_FALSE(unaided.converged);
  EXPECT_EQ(unaided.points, exemplars.points);
}

TEST(Affinity, ReinforcementKeepsWhatHadSettled) {
  const Points points =
      points_of(random_clouds(SampleType::kFloat64, 200, 2, 1), Form::kSquaredLength);
  const Exemplars exemplars = on_cpu(points, {.stable_iterations = 800}).run(median_for(points));
  EXPECT_EQ(exemplars.aid, Aid::kReinforcement);
  EXPECT_EQ(exemplars.points, on_cpu(points).run(median_for(points)).points);
}

TEST(Affinity, ExtremePreferencesGiveOneClusterOrAll) {
  const Points points = points_of({{0}, {1}, {2}, {3}, {9}}, Form::kSquaredLength);
  const Affinity affinity = on_cpu(points);
  EXPECT_EQ(affinity.run(std::vector(5, -1e90)).points, Indices{3});
  EXPECT_EQ(affinity.run(std::vector(5, 0.0)).points, points.indices());
  EXPECT_EQ(affinity.run(std::vector{1e90, -1e90, -1e90, -1e90, -1e-3}).points, (Indices{0, 4}));
}

TEST(Affinity, ARunCutShortGivesTheBestThatItMet) {
  const Points points =
      points_of(random_clouds(SampleType::kFloat64, 400, 2, 1), Form::kSquaredLength);
  const std::vector<double> preferences = median_for(points);
  double best = -std::numeric_limits<double>::infinity();
  for (const std::size_t limit : {1U, 20U, 60U}) {
    const Exemplars exemplars = on_cpu(points, {.max_iterations = limit}).run(preferences);
    EXPECT_FALSE(exemplars.converged);
    EXPECT_GE(net_similarity(points, preferences, exemplars.points), best);
    best = net_similarity(points, preferences, exemplars.points);
  }
  EXPECT_GT(best,
            1.05 * net_similarity(points, preferences, on_cpu(points).run(preferences).points));
}

TEST(Affinity, ASearchFindsTheWantedCount) {
  const Points points =
      points_of(random_clouds(SampleType::kFloat64, 500, 3, 2), Form::kSquaredLength);
  const Affinity affinity = on_cpu(points);
  for (const std::size_t k : {1U, 2U, 7U, 20U}) {
    const PreferenceSearch found = search_preference(affinity, points, k, median_for(points)[0]);
    EXPECT_EQ(found.exemplars.points.size(), k);
    EXPECT_EQ(affinity.run(std::vector(points.size(), found.preference)).points,
              found.exemplars.points);
  }
}

TEST(Affinity, TooLittleMemoryIsRefusedWithAnAmountThatSuffices) {
  const Points points =
      points_of(random_clouds(SampleType::kFloat64, 2000, 8, 1), Form::kSquaredLength);
  const std::vector<double> preferences = median_for(points);
  for (const std::size_t bytes : {std::size_t{1000}, 2 * kMebibyte}) {
    try {
      on_cpu(points, {}, bytes).run(preferences);
      ADD_FAILURE() << "it fitted in " << bytes;
    } catch (const Error& error) {
      std::cmatch more;
      ASSERT_TRUE(std::regex_search(error.what(), more, std::regex(R"((\d+)M more)")));
      EXPECT_TRUE(
          on_cpu(points, {}, bytes + std::stoul(more[1]) * kMebibyte).run(preferences).converged);
    }
  }
}

}  // namespace
}  // namespace geocluster::test
