#include <gmock/gmock.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <set>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/fitting.hpp"

namespace geocluster::test {
namespace {

using enum SampleType;
using enum IsodataEvent::Kind;
using testing::ElementsAre;
using testing::FieldsAre;

IsodataResult run(const Table& samples, const Table& start, const IsodataRules& rules,
                  std::size_t iterations = 100) {
  const SampleBuffer buffer = to_samples(kFloat64, samples);
  SampleStore store(buffer.view(), already_started(cpu::make_device()));
  return isodata(store, space_of(buffer.view()), to_centers(start), rules, {iterations, 0});
}

class IsodataOn : public BackEndTest {
 protected:
  /// Returns the serial result.
  static ClassicResult expect_serial_result(SampleType type, const Table& samples,
                                            const Table& start, const ClassicRules& rules,
                                            std::size_t iterations) {
    const SampleBuffer buffer = to_samples(type, samples);
    const SampleSpace space = space_of(buffer.view());
    SampleStore store(buffer.view(), device());
    const IsodataResult result =
        isodata(store, space, to_centers(start), to_rules(rules), {iterations, 0});
    ClassicResult expected = reference_isodata(samples, start, rules, iterations);

    store.begin_pass(space, result.last.centers);
    EXPECT_EQ(store.labels(0).labels, expected.labels);
    const auto count = [&](auto kind) {
      return std::ranges::count(result.events, kind, &IsodataEvent::kind);
    };
    EXPECT_EQ(count(kSplit), expected.splits);
    EXPECT_EQ(count(kMerge), expected.merges);
    EXPECT_EQ(count(kDeletion), expected.deletions);
    return expected;
  }
};

TEST_P(IsodataOn, ThePapersCaseEqualsTheSerialCode) {
  const Table means = random_integers(5, 10, 1000, 3000, 1);
  const Table samples = blobs(means, 100'000, 150, 2);
  // Three starts in one cluster, and one that no sample is near.
  const Table start{samples[0], samples[5], samples[10], samples[1],
                    std::vector<double>(10, 60000)};
  const ClassicResult result =
      expect_serial_result(kUInt16, samples, start, {5, 100, 200, 600}, 20);
  EXPECT_EQ(result.centers.size(), 5U);
  EXPECT_GT(std::min({result.splits, result.merges, result.deletions}), 0U);
}

TEST_P(IsodataOn, RandomCasesEqualTheSerialCode) {
  constexpr std::array kTypes{kUInt8, kInt16, kUInt16, kFloat32, kFloat64};
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    SCOPED_TRACE(seed);
    const Random random(seed);
    const SampleType type = kTypes.at(seed % kTypes.size());
    const Table samples = random_clouds(type, 3001, 2 + random.bits(0) % 5, seed);
    const double deviation = std::sqrt(reference_covariance(samples)[0][0]);
    const ClassicRules rules{3 + random.bits(1) % 8, 1 + random.bits(2) % 40,
                             deviation * random.unit(3), deviation * random.unit(4)};
    // Too few iterations for the guard against cycles, which the serial code lacks.
    expect_serial_result(type, samples, first_rows(samples, 1 + random.bits(5) % 12), rules, 8);
  }
}

TEST_P(IsodataOn, VariancesSurviveMovesOffsetsAndOutliers) {
  const Table base = random_integers(3000, 2, 0, 200, 3);
  const auto shifted = [&](double scale, double offset) {
    return make_table(3000, 2,
                      [&](std::size_t i, std::size_t b) { return base[i][b] * scale + offset; });
  };
  Table with_fill = shifted(0x1p-10, 0);
  with_fill.back() = {-FLT_MAX, -FLT_MAX};
  for (const auto& [type, samples] : {std::pair{kUInt8, base},
                                      {kInt16, shifted(300, -32768)},
                                      {kUInt16, shifted(1, 65335)},
                                      {kFloat32, with_fill},
                                      {kFloat64, shifted(1, 4e9)}}) {
    const SampleBuffer buffer = to_samples(type, samples);
    const SampleSpace space = space_of(buffer.view()).with_squares();
    SampleStore store(buffer.view(), device());
    store.assign(space, to_centers({samples[3], samples.back()}));
    const Table centers{samples[0], samples[1], samples[2]};
    const Tally& tally = store.assign(space, to_centers(centers));

    const Table members = members_of(samples, reference_assign(samples, centers).labels, 1);
    const auto n = static_cast<double>(members.size());
    const double expected = reference_covariance(members)[1][1] * (n - 1) / n;
    EXPECT_NEAR(tally.variance(space, 1, 1), expected, 1e-9 * expected);
  }
}

TEST_P(IsodataOn, KeptAndStreamedBlocksGiveOneFit) {
  const Table samples = random_clouds(kFloat32, 6000, 3, 4);
  const SampleBuffer buffer = to_samples(kFloat32, samples);
  const SampleSpace space = space_of(buffer.view());
  const IsodataRules rules{.wanted = 6,
                           .min_size = 50,
                           .merge_distance = std::sqrt(space.total_variance()) / 2,
                           .max_merges = 2,
                           .split_offset = 0.5};
  const Centers start = to_centers(first_rows(samples, 2));
  SampleStore whole(buffer.view(), already_started(cpu::make_device()));
  const IsodataResult expected = isodata(whole, space, start, rules, {12, 0});

  const TableSource source(kFloat32, samples, 701);
  for (const std::size_t budget : {std::size_t{0}, kMebibyte}) {
    SampleStore store(source, device(), budget);
    for (std::size_t i = 0; i < source.block_count(); ++i) store.offer(i, source.read(i));
    const IsodataResult result = isodata(store, space, start, rules, {12, 0});
    EXPECT_EQ(result.last.centers, expected.last.centers);
    EXPECT_EQ(result.last.changes, expected.last.changes);
    EXPECT_EQ(store.read(3).samples.view().at(5), samples[3 * 701 + 5]);
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, IsodataOn, testing::ValuesIn(back_ends()), back_end_name);

TEST(Isodata, WorkedByHand) {
  // {100} is deleted. The rest, with mean 5 and deviation 5, split to 2.5 and 7.5.
  const Table samples{{0}, {0}, {10}, {10}};
  const IsodataResult split = run(samples, {{4}, {100}}, to_rules({2, 1, 4.9, 0}));
  EXPECT_THAT(split.events,
              ElementsAre(FieldsAre(kDeletion, 1, 0, 0, 0, 1), FieldsAre(kSplit, 1, 4, 5, 0, 2)));
  EXPECT_EQ(to_table(split.last.centers), (Table{{0}, {10}}));
  EXPECT_TRUE(split.last.converged);
  EXPECT_EQ(run(samples, {{4}}, to_rules({2, 1, 5, 0})).last.centers.size(), 1U);

  const IsodataResult merged =
      run({{0}, {3}, {3}, {50}}, {{0}, {50}, {3}}, to_rules({2, 1, 99, 3.1}));
  EXPECT_THAT(merged.events, ElementsAre(FieldsAre(kMerge, 1, 3, 3, 0, 2)));
  EXPECT_EQ(to_table(merged.last.centers), (Table{{2}, {50}}));
}

TEST(Isodata, ACycleIsStoppedAndReported) {
  const Table samples = random_integers(500, 1, 0, 100, 5);
  const IsodataResult result = run(samples, {{50}}, to_rules({3, 1, 1, 1000}), 10'000);
  EXPECT_TRUE(result.cycled);
  EXPECT_TRUE(result.last.converged);
  EXPECT_LT(result.last.changes.size(), 30U);
}

TEST(Isodata, AlwaysEndsWithinItsBounds) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const Random random(seed);
    const Table samples = random_clouds(kUInt16, 400, 2, seed);
    const double radius = std::sqrt(reference_covariance(samples)[0][0]);
    IsodataRules rules = to_rules({1 + random.bits(0) % 12, 1 + random.bits(1) % 150,
                                   radius * random.unit(2), 2 * radius * random.unit(3)});
    rules.min_clusters = 1 + random.bits(4) % 9;
    rules.max_clusters = rules.min_clusters + random.bits(5) % 4;
    const LloydResult result =
        run(samples, first_rows(samples, 1 + random.bits(6) % 30), rules, 1000).last;
    EXPECT_TRUE(result.converged) << seed;
    EXPECT_GE(result.centers.size(), rules.min_clusters) << seed;
    EXPECT_LE(result.centers.size(), rules.max_clusters) << seed;
  }
}

void expect_four_classes(SampleType type, const Table& samples, const FitOptions& options,
                         const Table& start) {
  const Fit result = fit(type, samples, options, already_started(cpu::make_device()), start);
  const std::vector<Label> labels =
      reference_assign(samples, to_table(result.last_stage.centers)).labels;
  ASSERT_EQ(result.last_stage.centers.size(), 4U);
  EXPECT_EQ(std::set(labels.begin(), labels.begin() + 4).size(), 4U);
  for (std::size_t i = 0; i < labels.size(); ++i) ASSERT_EQ(labels[i], labels[i % 4]);
  EXPECT_TRUE(result.last_stage.converged);
}

TEST(Isodata, DefaultsFindFourClassesFromTwoCentersAndFromEightInAnyUnits) {
  const Table means{{30, 40, 25}, {60, 110, 70}, {150, 90, 120}, {210, 200, 190}};
  for (const auto& [type, unit] : {std::pair{kUInt8, 1.0}, {kUInt16, 200.0}, {kFloat32, 0x1p-8}}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      SCOPED_TRACE(testing::Message() << "unit " << unit << ", seed " << seed);
      const Table bytes = blobs(means, 4000, 4, seed);
      const Table samples = make_table(
          4000, 3, [&, scale = unit](std::size_t i, std::size_t b) { return bytes[i][b] * scale; });
      FitOptions options = with_k(4, Method::kIsodata);
      options.restarts = 4;
      for (const std::size_t count : {2U, 8U}) {
        const Table start = make_table(count, 3, [&](std::size_t j, std::size_t b) {
          return samples[Random(seed).bits(j) % samples.size()][b];
        });
        expect_four_classes(type, samples, options, start);
      }
      options.k.reset();
      expect_four_classes(type, samples, options, first_rows(samples, 2));
      options.k = {8, 8};
      expect_four_classes(type, samples, options, {});
    }
  }
}

TEST(Isodata, AFarClassDoesNotMergeAllTheOthers) {
  Table samples = random_integers(4000, 2, 0, 100, 6);
  std::fill_n(samples.begin(), 1000, std::vector<double>{-9999, -9999});
  EXPECT_EQ(fit(kInt16, samples, with_k(8, Method::kIsodata)).last_stage.centers.size(), 8U);
  const Table uneven = blobs({{20, 20}, {45, 45}, {70, 70}, {230, 230}}, 4000, 2, 7);
  expect_four_classes(kUInt8, uneven, with_k(4, Method::kIsodata), {});
  expect_four_classes(kUInt8, uneven, with_k(4, Method::kIsodata), first_rows(uneven, 2));
}

}  // namespace
}  // namespace geocluster::test
