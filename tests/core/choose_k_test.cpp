#include "geocluster/core/choose_k.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "geocluster/tests/support/fitting.hpp"

namespace geocluster::test {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;

Fit fit_range(const Table& samples, std::size_t low, std::size_t high) {
  FitOptions options;
  options.k = {low, high};
  options.restarts = 4;
  return fit(SampleType::kUInt16, samples, options);
}

TEST(ChooseK, ScoresEqualScikitLearns) {
  const SampleBuffer samples = to_samples(
      SampleType::kUInt8, {{0, 0}, {1, 2}, {2, 1}, {9, 9}, {10, 12}, {13, 10}, {12, 12}, {30, 2}});
  const std::vector clusterings{to_centers({{1, 1}, {12, 10}}),
                                to_centers({{1, 1}, {12, 10}, {30, 0}})};
  const auto near = [](double value) { return DoubleNear(value, 1e-12 * value); };
  EXPECT_THAT(score_clusterings(space_of(samples.view()), samples.view(), clusterings),
              testing::ElementsAre(FieldsAre(2, near(46.35), near(0.5871560509931856),
                                             near(7.719660194174757), near(0.5021313100570755)),
                                   FieldsAre(3, near(2.59375), near(0.704239416545513),
                                             near(99.65361445783132), near(0.18158311191205803))));
}

TEST(ChooseK, CountsDistinctClasses) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const std::size_t classes = 2 + seed % 6;
    const Table means = make_table(classes, 1 + seed % 4, [&](std::size_t j, std::size_t b) {
      return 1000.0 * static_cast<double>(1 + (j + b) % classes) +
             300 * Random(seed).unit(9 * j + b);
    });
    const Fit result = fit_range(blobs(means, 1500, 40, seed), 2, 12);
    EXPECT_EQ(result.k, classes) << seed;
    EXPECT_EQ(result.last_stage.centers.size(), classes) << seed;
    EXPECT_EQ(result.candidates.size(), 11U);
  }
}

TEST(ChooseK, CountsClassesThatComeInGroupsAndNotTheirLevels) {
  EXPECT_EQ(fit_range(blobs({{10, 10}, {30, 30}, {200, 200}, {220, 220}}, 2000, 2, 1), 2, 20).k,
            4U);
  EXPECT_EQ(fit_range(blobs({{20}, {40}, {60}, {230}}, 2000, 2, 2), 2, 20).k, 4U);
  EXPECT_EQ(fit_range(blobs({{30}, {90}, {150}, {210}}, 2000, 1, 3), 2, 20).k, 4U);
}

TEST(ChooseK, TheElbowIsWhereTheErrorLevelsOff) {
  const std::vector<Candidate> candidates{{2, 100}, {3, 60}, {4, 20}, {5, 15}, {6, 12}};
  EXPECT_EQ(elbow_of(candidates).k, 4U);
}

TEST(ChooseK, CandidatesEndAtTheNumberOfDistinctValues) {
  const Fit three = fit_range(blobs({{1}, {5}, {70}}, 300, 0, 1), 2, 20);
  EXPECT_EQ(three.k, 3U);
  EXPECT_TRUE(std::isinf(three.candidates.back().calinski_harabasz));
  EXPECT_EQ(fit_range(Table(50, {7}), 2, 20).last_stage.centers.size(), 1U);
}

}  // namespace
}  // namespace geocluster::test
