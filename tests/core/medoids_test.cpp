#include "geocluster/core/pairwise/medoids.hpp"

#include <gmock/gmock.h>

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/weights.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/pairs.hpp"

namespace geocluster::test {
namespace {

class Swaps : public BackEndTest {
 protected:
  std::unique_ptr<PairEngine> engine() {
    if (!device_.valid()) device_ = device();
    return device_.get()->begin_pairs(kAnyBytes);
  }

 private:
  FutureDevice device_;
};

TEST_P(Swaps, ScoresAreTheLossesRecomputed) {
  struct Case {
    std::size_t count, bands, k;
  };
  for (const Form form : kForms) {
    for (const auto [count, bands, k] :
         {Case{2, 1, 1}, {37, 3, 1}, {131, 8, 40}, {600, 2, 1}, {70, 41, 5}}) {
      const Points points = random_points(form, count, bands, count);
      const Costs costs = costs_of(points);
      Indices medoids = shuffled(count, Random(1));
      medoids.resize(k);
      SwapScorer scorer(points, k, engine());
      scorer.set(NearestMedoids(points, medoids));
      const std::vector<SwapScore> scores = scorer.score(points.indices());
      for (PointIndex point = 0; point < count; ++point) {
        Indices tried = medoids;
        tried.push_back(point);
        ASSERT_EQ(scores[point].if_added, reference_loss(costs, tried))
            << static_cast<int>(form) << ' ' << count;
        tried.erase(tried.begin() + scores[point].medoid);
        ASSERT_EQ(scores[point].if_swapped, reference_loss(costs, tried));
      }
    }
  }
}

TEST_P(Swaps, PamAndFasterPamMakeTheNaiveSwaps) {
  for (const Form form : kForms) {
    // Whole numbers give ties.
    const Points points = form == Form::kAbsolute
                              ? points_of(random_integers(150, 2, 0, 14, 1), form)
                              : random_points(form, 150, 3, 2);
    const Costs costs = costs_of(points);
    SwapSearch pam(points, {}, 6, engine());
    pam.build();
    const Indices built = pam.swap_best(0).points;
    EXPECT_EQ(built, reference_build(costs, 6));
    EXPECT_EQ(pam.swap_best(100).points, reference_pam(costs, built));

    const Indices start{0, 1, 2, 3, 4, 5};
    const Indices order = shuffled(points.size(), Random(3));
    const Medoids eager = SwapSearch(points, start, 6, engine()).swap_eagerly(order, 100);
    EXPECT_EQ(eager.points, reference_eager(costs, start, order));
    EXPECT_EQ(eager.loss * NearestMedoids(points).cost_scale(),
              reference_loss(costs, eager.points));
    EXPECT_TRUE(eager.converged);
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Swaps, testing::ValuesIn(back_ends()), back_end_name);

Medoids fit(const Points& points, const MedoidPlan& plan) {
  return fit_medoids(points, plan, already_started(cpu::make_device())).medoids;
}

TEST(Medoids, NoSingleSwapImprovesAFinalState) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const Points points =
        random_points(kForms[seed % kForms.size()], 20 + 7 * seed, 1 + seed % 4, seed);
    const Medoids medoids = fit(points, {.k = 1 + seed % 9, .seed = seed});
    EXPECT_EQ(medoids.points.size(), 1 + seed % 9);
    EXPECT_FALSE(has_improving_swap(costs_of(points), medoids.points)) << seed;
  }
}

TEST(Medoids, NorOneThatStartedOnASample) {
  const Points points = random_points(Form::kLength, 3200, 6, 1);
  const Medoids medoids = fit(points, {.k = 3});
  EXPECT_TRUE(medoids.converged);
  EXPECT_FALSE(has_improving_swap(costs_of(points), medoids.points));
}

TEST(Medoids, ASampledFitIsCloseToTheExactOneAndFindsARareFarPoint) {
  Table rows = blobs({{0, 0}, {900, 0}, {0, 900}, {700, 700}}, 12'000, 100, 1);
  rows.push_back({3e6, 0});
  const Points points = points_of(rows, Form::kLength);
  const Medoids sampled = fit(points, {.k = 5, .sample_size = 500});
  EXPECT_THAT(sampled.points, testing::Contains(points.size() - 1));
  EXPECT_LT(sampled.loss, 1.001 * fit(points, {.k = 5}).loss);
}

TEST(Medoids, FewerDistinctPointsGiveFewerMedoids) {
  for (const MedoidAlgorithm algorithm : {MedoidAlgorithm::kFasterPam, MedoidAlgorithm::kPam}) {
    EXPECT_THAT(
        fit(points_of({{4}, {4}, {9}, {4}}, Form::kLength), {.k = 3, .algorithm = algorithm})
            .points,
        testing::UnorderedElementsAre(0, 1));
    EXPECT_THAT(fit(points_of({{4}, {4}}, Form::kLength), {.k = 3, .algorithm = algorithm}).points,
                testing::ElementsAre(0));
  }
}

TEST(Medoids, AFarPointTakesOneMedoidAndChangesNothingElse) {
  Table rows = blobs({{0, 0}, {90, 0}, {0, 90}}, 120, 5, 1);
  const auto loss = [&](std::size_t k) {
    const Points points = points_of(rows, Form::kSquaredLength);
    return fit(points, {.k = k}).loss * points.unit();
  };
  const double expected = loss(3);
  rows.push_back({-5e7, -4e8});
  EXPECT_NEAR(loss(4), expected, 1e-6 * expected);
}

TEST(Medoids, AWeightDrawsTheMedoid) {
  const Table rows{{0}, {1}, {2}, {3}, {10}};
  EXPECT_THAT(fit(points_of(rows, Form::kLength), {.k = 1}).points, testing::ElementsAre(2));
  EXPECT_THAT(fit(points_of(rows, Form::kLength, {1, 1, 1, 1, 5}), {.k = 1}).points,
              testing::ElementsAre(4));
}

}  // namespace
}  // namespace geocluster::test
