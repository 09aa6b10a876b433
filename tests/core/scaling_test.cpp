#include "geocluster/core/scaling.hpp"

#include <gmock/gmock.h>

#include "geocluster/core/model.hpp"
#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;

Scaling scale(ScaleMode mode, const std::vector<double>& deviations,
              std::vector<BandUnits> units = {}) {
  const Table samples = make_table(2, deviations.size(), [&](std::size_t i, std::size_t b) {
    return i == 0 ? deviations[b] : -deviations[b];
  });
  units.resize(deviations.size());
  return choose_scaling(mode, Statistics(to_samples(SampleType::kFloat64, samples).view()), units);
}

TEST(Scaling, AutoStandardizesAboveFiftyTimesTheLowerMedian) {
  EXPECT_FALSE(scale(ScaleMode::kAuto, {1, 50}).standardized);
  EXPECT_TRUE(scale(ScaleMode::kAuto, {1, 51}).standardized);
  EXPECT_FALSE(scale(ScaleMode::kAuto, {1, 2, 51}).standardized);
  EXPECT_TRUE(scale(ScaleMode::kAuto, {1, 1, 40, 51}).standardized);
  EXPECT_FALSE(scale(ScaleMode::kNone, {1, 51}).standardized);
}

TEST(Scaling, AutoLeavesManyBandsAndConstantBandsAlone) {
  std::vector<double> deviations(32, 1);
  deviations[0] = 1000;
  EXPECT_TRUE(scale(ScaleMode::kAuto, deviations).standardized);
  deviations.push_back(1);
  EXPECT_FALSE(scale(ScaleMode::kAuto, deviations).standardized);
  EXPECT_FALSE(scale(ScaleMode::kAuto, {0, 0, 3, 4}).standardized);
}

TEST(Scaling, WeightsComeFromDeviationsOrDeclaredScales) {
  const Scaling standard = scale(ScaleMode::kStandard, {2, 8});
  EXPECT_THAT(standard.weights, ElementsAre(1, 1.0 / 16));
  EXPECT_EQ(standard.distance_unit, 0.25);

  const Scaling declared = scale(ScaleMode::kAuto, {1, 1000}, {{0.5, 7}, {-0.0005, 0}});
  EXPECT_FALSE(declared.standardized);
  EXPECT_THAT(declared.weights, ElementsAre(1, testing::DoubleEq(1e-6)));
}

TEST(Model, NumbersClassesFromDarkToBrightInInputUnits) {
  const Centers centers = to_centers({{5, 5}, {1, 2}, {9, 9}, {2, 1}});
  EXPECT_THAT(Model({{}, {}}, {}, centers).class_ids, ElementsAre(3, 1, 4, 2));
  EXPECT_THAT(Model({{-1, 0}, {-1, 0}}, {}, centers).class_ids, ElementsAre(2, 4, 1, 3));
}

}  // namespace
}  // namespace geocluster::test
