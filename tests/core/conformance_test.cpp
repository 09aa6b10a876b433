// Every back end and instruction set against a plain float64 Lloyd.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/lloyd.hpp"
#include "geocluster/core/random.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {
namespace {

using enum SampleType;
constexpr std::array kAllTypes{kUInt8, kInt16, kUInt16, kFloat32, kFloat64};

class Conformance : public BackEndTest {
 protected:
  /// The labels of one pass, whose counts and error must be the reference's too.
  static void expect_plain_assignment(SampleType type, const Table& samples, const Table& centers,
                                      const std::vector<double>& weights = {}) {
    const SampleBuffer buffer = to_samples(type, samples);
    const SampleSpace space = space_of(buffer.view(), weights);
    SampleStore store(buffer.view(), device());
    store.begin_pass(space, to_centers(centers));
    const std::vector<Label> labels = store.labels(0).labels;
    const Tally& tally = store.end_pass();

    const Assignment expected = reference_assign(samples, centers, weights);
    ASSERT_EQ(labels, expected.labels);
    std::vector<std::uint64_t> counts(centers.size());
    for (const Label label : labels) ++counts[label];
    for (std::size_t j = 0; j < centers.size(); ++j) ASSERT_EQ(tally.count(j), counts[j]);
    EXPECT_NEAR(tally.squared_error(space, to_centers(centers)), expected.squared_error,
                1e-11 * expected.squared_error);
  }

  static void expect_plain_lloyd(SampleType type, const Table& samples, const Table& start,
                                 const std::vector<double>& weights = {}) {
    constexpr std::size_t kIterations = 6;
    const SampleBuffer buffer = to_samples(type, samples);
    const SampleSpace space = space_of(buffer.view(), weights);
    SampleStore store(buffer.view(), device());
    const LloydResult result =
        lloyd(store, space, to_centers(start), start.size(), {kIterations, 0});

    const Table expected = reference_lloyd(samples, start, kIterations, weights);
    store.begin_pass(space, result.centers);
    EXPECT_EQ(store.labels(0).labels, reference_assign(samples, expected, weights).labels);
    // The reference rounds as it sums floating-point values.
    const double allowed = type == kFloat32 || type == kFloat64 ? 1e-11 : 0;
    for (std::size_t j = 0; j < start.size(); ++j) {
      for (std::size_t b = 0; b < start[j].size(); ++b) {
        ASSERT_NEAR(result.centers[j][b], expected[j][b], allowed * std::abs(expected[j][b]));
      }
    }
  }
};

TEST_P(Conformance, LloydEqualsThePlainOneForEveryType) {
  for (const SampleType type : kAllTypes) {
    const Table samples = random_clouds(type, 9001, 10, 1);
    expect_plain_lloyd(type, samples, first_rows(samples, 16));
  }
}

TEST_P(Conformance, RandomShapesAndWeights) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Random random(seed);
    const SampleType type = kAllTypes.at(seed % kAllTypes.size());
    const std::size_t bands = 1 + random.bits(0) % 20;
    const Table samples = random_clouds(type, 1 + random.bits(1) % 1500, bands, seed);
    std::vector<double> weights(seed % 2 * bands);
    for (std::size_t b = 0; b < weights.size(); ++b) weights[b] = std::pow(random.unit(9 + b), 4);
    expect_plain_assignment(type, samples,
                            random_clouds(type, 1 + random.bits(2) % 70, bands, seed + 1), weights);
  }
}

TEST_P(Conformance, TiesGoToTheEarlierCenter) {
  expect_plain_assignment(kUInt8, {{1}, {3}, {2}}, {{2}, {0}, {4}, {2}});
  for (const SampleType type : kAllTypes) {
    expect_plain_assignment(type, random_integers(3000, 3, 0, 4, 1),
                            random_integers(40, 3, 0, 4, 2));
  }
}

TEST_P(Conformance, ValuesNear65535ThatDifferByOne) {
  Table samples = random_integers(5000, 10, 65533, 65535, 3);
  const Table start = first_rows(samples, 6);
  expect_plain_lloyd(kUInt16, samples, start);

  // A dark half moves the mean far away, so float32 cannot tell the bright centres apart.
  const Table dark = random_integers(5000, 10, 0, 2, 4);
  samples.insert(samples.end(), dark.begin(), dark.end());
  Table both = start;
  both.push_back(dark.front());
  expect_plain_lloyd(kUInt16, samples, both);
}

TEST_P(Conformance, SamplesAHairFromTheBorder) {
  for (const double gap : {1e-3, 1e-6, 1e-9, 1e-12}) {
    const Table samples = random_integers(2000, 4, 0, 3, 5);
    const Table centers = make_table(9, 4, [&](std::size_t j, std::size_t b) {
      return samples[j][b] + gap * (Random(6).unit(4 * j + b) - 0.5);
    });
    expect_plain_assignment(kUInt16, samples, centers);
  }
}

TEST_P(Conformance, OneBandAndOneCluster) {
  const Table samples = random_clouds(kInt16, 777, 1, 7);
  expect_plain_lloyd(kInt16, samples, first_rows(samples, 1));
  expect_plain_lloyd(kInt16, samples, first_rows(samples, 5));
}

TEST_P(Conformance, MoreThan1024Bands) {
  for (const SampleType type : {kUInt16, kFloat32}) {
    const Table samples = random_clouds(type, 300, 1030, 8);
    expect_plain_lloyd(type, samples, first_rows(samples, 5));
  }
}

TEST_P(Conformance, HundredsOfClusters) {
  const Table samples = random_clouds(kUInt16, 5000, 10, 9);
  expect_plain_lloyd(kUInt16, samples, first_rows(samples, 255));
}

TEST_P(Conformance, TheMostClusters) {
  Table centers = random_clouds(kUInt16, kMaxClusters, 2, 10);
  Table samples = random_clouds(kUInt16, 600, 2, 11);
  samples.back() = centers.back() = {0, 65535};
  expect_plain_assignment(kUInt16, samples, centers);
}

TEST_P(Conformance, AnEnormousOutlierCostsTheOthersNoPrecision) {
  for (const auto& [type, outlier] : {std::pair{kFloat32, double{-FLT_MAX}}, {kFloat64, 0x1p330}}) {
    Table samples = random_clouds(kFloat32, 1000, 3, 12);
    samples[0] = {outlier, outlier, outlier};
    samples[1][0] = 0x1p-140;
    expect_plain_lloyd(type, samples, first_rows(samples, 5));
  }
}

TEST_P(Conformance, TinyValuesAndLargeOffsets) {
  const Table base = random_integers(1000, 3, 0, 1000, 13);
  const auto shifted = [&](double scale, double offset) {
    return make_table(1000, 3,
                      [&](std::size_t i, std::size_t b) { return base[i][b] * scale + offset; });
  };
  for (const auto& [type, samples] : {std::pair{kFloat32, shifted(0x1p-140, 0)},
                                      {kFloat64, shifted(0x1p-300, 0)},
                                      {kFloat64, shifted(1, 4e12)}}) {
    expect_plain_assignment(type, samples, first_rows(samples, 7));
  }
}

TEST_P(Conformance, LongRunsOfTheLargestValueDoNotOverflow) {
  const std::size_t count = 3 << 20;
  SampleBuffer buffer(kUInt16, 1, count);
  std::fill_n(buffer.band<std::uint16_t>(0), count, 65535);
  const SampleSpace space = space_of(buffer.view());
  SampleStore store(buffer.view(), device());
  Centers centers = to_centers({{0}});
  store.assign(space, centers).move_to_means(space, centers);
  EXPECT_EQ(centers[0][0], 65535);
}

TEST_P(Conformance, KeptAndStreamedBlocksGiveOneFit) {
  for (const SampleType type : {kUInt16, kFloat32}) {
    const Table samples = random_clouds(type, 6000, 5, 14);
    const SampleBuffer buffer = to_samples(type, samples);
    const SampleSpace space = space_of(buffer.view());
    // The repeated centre starts empty, so that reseeding is part of the comparison.
    const Centers start = to_centers({samples[0], samples[1], samples[0], samples[2]});
    SampleStore whole(buffer.view(), already_started(cpu::make_device()));
    const LloydResult expected = lloyd(whole, space, start, 4, {8, 0});

    const TableSource source(type, samples, 701);
    for (const std::size_t budget : {std::size_t{0}, std::size_t{40'000}, kMebibyte}) {
      SampleStore store(source, device(), budget);
      for (std::size_t i = 0; i < source.block_count(); ++i) store.offer(i, source.read(i));
      const LloydResult result = lloyd(store, space, start, 4, {8, 0});
      EXPECT_EQ(result.centers, expected.centers);
      EXPECT_EQ(result.changes, expected.changes);
      EXPECT_EQ(result.squared_error, expected.squared_error);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Conformance, testing::ValuesIn(back_ends()), back_end_name);

}  // namespace
}  // namespace geocluster::test
