// Projections, signatures and likelihood, on every instruction set.

#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>
#include <numeric>

#include "geocluster/core/labeler.hpp"
#include "geocluster/core/likelihood.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {
namespace {

using enum SampleType;

/// Sample i belongs to cluster i % `clusters`.
std::vector<Signature> signatures_of(SampleType type, const Table& samples, std::size_t clusters,
                                     std::size_t block_size) {
  const TableSource source(type, samples, block_size);
  const auto read = [&](std::size_t block) {
    LabeledBlock labeled{{}, {}, source.read(block).samples};
    for (std::size_t i = 0; i < labeled.samples.view().count; ++i) {
      labeled.labels.push_back(static_cast<Label>((block * block_size + i) % clusters));
    }
    return labeled;
  };
  const std::vector<BandUnits> units(samples.front().size());
  return measure_signatures({type, units, clusters, source.block_count(), read}, true);
}

Model likelihood_model(const std::vector<Signature>& signatures) {
  Model model;
  model.preprocessing.weights.assign(signatures.front().mean.size(), 1);
  model.rule.labeling = Labeling::kLikelihood;
  for (const Signature& members : signatures) {
    model.classes.push_back({.center = members.mean, .members = members});
  }
  return model;
}

std::pair<std::vector<Label>, std::vector<double>> label(const Model& model, const Table& samples) {
  const Features features(model.preprocessing, std::vector<BandUnits>(samples.front().size()));
  std::vector<Label> labels(samples.size());
  const std::vector<double> squares =
      Labeler(model, features).refine(to_samples(kFloat64, samples).view(), labels);
  return {labels, squares};
}

class Kernels : public BackEndTest {};

TEST_P(Kernels, SignaturesEqualThePlainOnesHoweverTheSamplesAreDivided) {
  for (const SampleType type : {kUInt8, kInt16, kUInt16, kFloat32, kFloat64}) {
    Table samples = random_clouds(type, 3000, 7, 1);
    for (std::size_t i = 0; i < samples.size() && type == kFloat32; i += 3) {
      samples[i][2] = -FLT_MAX;
    }
    const Signature own = signatures_of(type, samples, 3, 3000)[1];
    EXPECT_EQ(signatures_of(type, samples, 3, 333)[1].covariance, own.covariance);

    const Table members =
        make_table(1000, 7, [&](std::size_t i, std::size_t b) { return samples[3 * i + 1][b]; });
    const Table expected = reference_covariance(members);
    const double allowed = type == kFloat32 || type == kFloat64 ? 1e-6 : 1e-12;
    EXPECT_EQ(own.count, 1000U);
    for (std::size_t a = 0; a < 7; ++a) {
      EXPECT_NEAR(own.mean[a], reference_mean(members)[a], allowed * std::sqrt(expected[a][a]));
      for (std::size_t b = 0; b < 7; ++b) {
        EXPECT_NEAR(own.covariance[a][b], expected[a][b],
                    allowed * std::sqrt(expected[a][a] * expected[b][b]));
      }
    }
  }
}

TEST_P(Kernels, ProjectionsHaveTheBitsOfAPlainLoop) {
  const Table samples = random_clouds(kUInt16, 201, 3, 2);
  const SampleBuffer buffer = to_samples(kUInt16, samples);
  const std::vector<BandUnits> units(3, {0.5, 0});
  const Matrix axes{{0.6, 0.8, 0}, {-0.48, 0.36, 0.8}};
  const SampleBuffer scores =
      Features({.weights = {1, 4, 1}, .axes = axes, .origin = {10, 10, 10}}, units)
          .project(buffer.view());
  const SampleBuffer directions =
      Features({.weights = {1, 4, 1}, .metric = Metric::kAngle}, units).project(buffer.view());

  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::array y{samples[i][0] / 2, samples[i][1], samples[i][2] / 2};
    const std::array centered{y[0] - 10, y[1] - 20, y[2] - 10};
    const double inverse_length =
        1 / std::sqrt(std::inner_product(y.begin(), y.end(), y.begin(), 0.0));
    ASSERT_EQ(scores.view().at(i)[1], static_cast<float>(std::inner_product(
                                          centered.begin(), centered.end(), axes[1].begin(), 0.0)));
    ASSERT_EQ(directions.view().at(i)[2], static_cast<float>(y[2] * inverse_length));
  }
}

TEST_P(Kernels, LikelihoodEqualsTheFormulaInTwoBands) {
  const std::vector<Signature> classes{{1000, {40, 40}, {{400, 380}, {380, 400}}},
                                       {1000, {50, 45}, {{9, 0}, {0, 4}}},
                                       {1000, {60, 30}, {{100, -90}, {-90, 300}}}};
  const Table samples = random_integers(1001, 2, 20, 80, 3);
  const auto [labels, squares] = label(likelihood_model(classes), samples);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    std::vector<std::tuple<double, std::size_t, double>> costs;
    for (const auto& [count, mean, c] : classes) {
      const double x = samples[i][0] - mean[0];
      const double y = samples[i][1] - mean[1];
      const double determinant = c[0][0] * c[1][1] - c[0][1] * c[0][1];
      const double square = (c[1][1] * x * x - 2 * c[0][1] * x * y + c[0][0] * y * y) / determinant;
      costs.emplace_back(square + std::log(determinant), costs.size(), square);
    }
    const auto [cost, best, square] = std::ranges::min(costs);
    ASSERT_EQ(labels[i], best);
    ASSERT_NEAR(squares[i], square, 1e-4 * square);
  }
}

TEST_P(Kernels, EquallyLikelyClassesGoToTheEarlierWhateverTheGuess) {
  const Model model = likelihood_model({{99, {0}, {{4}}}, {99, {90}, {{4}}}, {99, {10}, {{4}}}});
  const Labeler labeler(model, Features(model.preprocessing, {{}}));
  std::vector<Label> labels{2, 1, 2};
  labeler.refine(to_samples(kUInt8, {{5}, {50}, {6}}).view(), labels);
  EXPECT_THAT(labels, testing::ElementsAre(0, 1, 2));
}

INSTANTIATE_TEST_SUITE_P(InstructionSets, Kernels, testing::ValuesIn(instruction_sets()),
                         back_end_name);

TEST(Likelihood, SurvivesSingularCovariances) {
  // Fewer samples than bands, a constant band, and a band that repeats another.
  const auto spoil = [](Table samples) {
    for (auto& sample : samples) std::tie(sample[0], sample[1]) = std::pair(7, sample[2]);
    return samples;
  };
  const Table means = random_integers(3, 120, 1000, 2000, 4);
  const Model model =
      likelihood_model(signatures_of(kUInt16, spoil(blobs(means, 150, 50, 5)), 3, 64));
  const auto [labels, squares] = label(model, spoil(blobs(means, 300, 50, 6)));
  for (std::size_t i = 0; i < labels.size(); ++i) {
    ASSERT_EQ(labels[i], i % 3);
    ASSERT_TRUE(std::isfinite(squares[i]));
  }
  const Table two_values = blobs({{5, 1}, {9, 1}}, 10, 0, 7);
  EXPECT_THAT(
      label(likelihood_model(signatures_of(kUInt8, two_values, 2, 10)), {{6, 1}, {8, 1}}).first,
      testing::ElementsAre(0, 1));
}

TEST(Likelihood, ConstantAndRepeatedBandsDoNotRaiseConfidence) {
  const Table plain = blobs({{100, 200}}, 500, 20, 8);
  const Table padded = make_table(
      500, 5, [&](std::size_t i, std::size_t b) { return b == 4 ? 7 : plain[i][b % 2]; });
  const Model model = likelihood_model(signatures_of(kUInt16, padded, 1, 500));
  const Labeler labeler(model, Features(model.preprocessing, std::vector<BandUnits>(5)));
  EXPECT_NEAR(labeler.confidence(2, 0), std::exp(-1.0), 1e-12);
}

TEST(Likelihood, ConfidenceEqualsSciPysChiSquare) {
  for (const auto& [square, dimensions, tail] : {std::tuple{3.84, 1U, 0.05004352124870519},
                                                 {2, 2, 0.36787944117144245},
                                                 {7.5, 3, 0.0575584519726364},
                                                 {20, 10, 0.029252688076961124},
                                                 {250, 200, 0.009379131668826098},
                                                 {900, 1023, 0.9976115659324613}}) {
    EXPECT_NEAR(share_beyond(square, dimensions), tail, 1e-12);
    EXPECT_NEAR(squared_distance_leaving(tail, dimensions), square, 1e-6);
  }
  EXPECT_EQ(share_beyond(HUGE_VAL, 5), 0);
}

}  // namespace
}  // namespace geocluster::test
