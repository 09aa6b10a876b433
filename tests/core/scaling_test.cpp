#include "geocluster/core/scaling.hpp"

#include <gmock/gmock.h>

#include "geocluster/core/model.hpp"
#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;

Features scale(ScaleMode mode, const std::vector<double>& deviations,
               std::vector<BandUnits> units = {}) {
  const Table samples = make_table(2, deviations.size(), [&](std::size_t i, std::size_t b) {
    return i == 0 ? deviations[b] : -deviations[b];
  });
  units.resize(deviations.size());
  const Statistics statistics(to_samples(SampleType::kFloat64, samples).view());
  return {{std::vector<double>(units.size(), 1), choose_deviations(mode, statistics, units)},
          units};
}

bool standardizes(const Features& features) { return !features.preprocessing().deviations.empty(); }

TEST(Scaling, AutoStandardizesAboveFiftyTimesTheLowerMedian) {
  EXPECT_FALSE(standardizes(scale(ScaleMode::kAuto, {1, 50})));
  EXPECT_TRUE(standardizes(scale(ScaleMode::kAuto, {1, 51})));
  EXPECT_FALSE(standardizes(scale(ScaleMode::kAuto, {1, 2, 51})));
  EXPECT_TRUE(standardizes(scale(ScaleMode::kAuto, {1, 1, 40, 51})));
  EXPECT_FALSE(standardizes(scale(ScaleMode::kNone, {1, 51})));
}

TEST(Scaling, AutoLeavesManyBandsAndConstantBandsAlone) {
  std::vector<double> deviations(32, 1);
  deviations[0] = 1000;
  EXPECT_TRUE(standardizes(scale(ScaleMode::kAuto, deviations)));
  deviations.push_back(1);
  EXPECT_FALSE(standardizes(scale(ScaleMode::kAuto, deviations)));
  EXPECT_FALSE(standardizes(scale(ScaleMode::kAuto, {0, 0, 3, 4})));
}

TEST(Scaling, WeightsComeFromDeviationsOrDeclaredScales) {
  const Features standard = scale(ScaleMode::kStandard, {2, 8});
  EXPECT_THAT(standard.weights(), ElementsAre(1, 1.0 / 16));
  EXPECT_EQ(standard.distance_unit(), 0.25);

  const Features declared = scale(ScaleMode::kAuto, {1, 1000}, {{0.5, 7}, {-0.0005, 0}});
  EXPECT_FALSE(standardizes(declared));
  EXPECT_THAT(declared.weights(), ElementsAre(1, testing::DoubleEq(1e-6)));
}

TEST(Model, NumbersClassesFromDarkToBright) {
  Model model;
  for (const auto& center : Table{{5, 5}, {1, 2}, {9, 9}, {2, 1}}) {
    model.classes.push_back({.center = center});
  }
  model.number_classes();
  EXPECT_THAT(model.in_order_of_id(), ElementsAre(1, 3, 0, 2));
  EXPECT_EQ(model.classes[0].name, "Class 3");
}

}  // namespace
}  // namespace geocluster::test
