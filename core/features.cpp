#include "geocluster/core/features.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "geocluster/core/cpu/linear_kernel.hpp"

namespace geocluster {
namespace {

/// A B^T
Matrix times_transposed(const Matrix& a, const Matrix& b) {
  Matrix product(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (const std::vector<double>& row : b) {
      product[i].push_back(std::inner_product(row.begin(), row.end(), a[i].begin(), 0.0));
    }
  }
  return product;
}

}  // namespace

ScaleMode Preprocessing::scale() const {
  if (deviations.empty()) return ScaleMode::kNone;
  return by_range ? ScaleMode::kRange : ScaleMode::kStandard;
}

double Preprocessing::factor(std::size_t band) const {
  double own = is_absolute(metric) ? weights[band] : std::sqrt(weights[band]);
  // Gower's distance is a mean.
  if (metric == Metric::kGower) own /= std::accumulate(weights.begin(), weights.end(), 0.0);
  return own / (deviations.empty() ? 1 : deviations[band]);
}

Preprocessing choose_scaling(ScaleMode mode, Metric metric, const Statistics& statistics,
                             const std::vector<BandUnits>& units) {
  if (metric == Metric::kGower) mode = ScaleMode::kRange;
  return {.weights = std::vector<double>(units.size(), 1),
          .deviations = choose_deviations(mode, statistics, units),
          .metric = metric,
          .by_range = mode == ScaleMode::kRange};
}

Features::Features(Preprocessing preprocessing, std::vector<BandUnits> units)
    : preprocessing_(std::move(preprocessing)), units_(std::move(units)) {
  const Preprocessing& steps = preprocessing_;
  if (projects()) {
    weights_.assign(steps.feature_count(), 1);
    for (std::size_t b = 0; b < units_.size(); ++b) {
      origin_.push_back(units_[b].to_stored(steps.origin.empty() ? 0 : steps.origin[b]));
      factors_.push_back(units_[b].scale * steps.factor(b));
    }
    return;
  }
  const bool absolute = is_absolute(steps.metric);
  std::vector<double> lengths(units_.size());
  for (std::size_t b = 0; b < units_.size(); ++b) {
    lengths[b] = std::abs(units_[b].scale) / (steps.deviations.empty() ? 1 : steps.deviations[b]);
    if (absolute) lengths[b] = std::abs(units_[b].scale) * steps.factor(b);
  }
  const double longest = std::ranges::max(lengths);
  for (std::size_t b = 0; b < units_.size(); ++b) {
    const double relative = lengths[b] / longest;
    weights_.push_back(std::max(relative * relative * (absolute ? 1 : steps.weights[b]),
                                std::numeric_limits<double>::min()));
  }
  distance_unit_ = longest * longest;
}

SampleSpace Features::space(SampleType type, Statistics statistics) const {
  return {type, std::move(statistics), weights_, preprocessing_.has_directions()};
}

Measure Features::measure() const {
  const Metric metric = preprocessing_.metric;
  const bool arcs = preprocessing_.has_directions();
  Form form = arcs ? Form::kArc : Form::kLength;
  if (metric == Metric::kSquaredEuclidean) form = arcs ? Form::kSquaredArc : Form::kSquaredLength;
  if (is_absolute(metric)) form = Form::kAbsolute;
  return {.form = form,
          .weights = weights_,
          .categorical = preprocessing_.categorical,
          .length_unit = std::sqrt(distance_unit_)};
}

SampleBuffer Features::project(const SampleView& stored) const {
  SampleBuffer features(SampleType::kFloat32, weights_.size(), stored.count);
  if (preprocessing_.metric == Metric::kAngle) {
    std::vector<double> grey(units_.size());
    for (std::size_t b = 0; b < grey.size(); ++b) grey[b] = preprocessing_.factor(b);
    cpu::project_on_sphere(stored, {origin_, factors_}, grey, features);
  } else {
    cpu::project_on_axes(stored, {origin_, factors_}, preprocessing_.axes, features);
  }
  return features;
}

std::vector<double> Features::from_stored(std::span<const double> point) const {
  if (!projects()) return {point.begin(), point.end()};
  SampleBuffer sample(SampleType::kFloat64, point.size(), 1);
  for (std::size_t b = 0; b < point.size(); ++b) *sample.band<double>(b) = point[b];
  return project(sample.view()).view().at(0);
}

Centers Features::from_stored(const Centers& centers) const {
  Centers seen(weights_.size());
  for (std::size_t j = 0; j < centers.size(); ++j) seen.push_back(from_stored(centers[j]));
  return seen;
}

std::vector<double> Features::from_input(std::span<const double> point) const {
  std::vector<double> stored(point.size());
  for (std::size_t b = 0; b < point.size(); ++b) stored[b] = units_[b].to_stored(point[b]);
  return from_stored(stored);
}

std::vector<double> Features::from_model(std::span<const double> center) const {
  return projects() ? std::vector(center.begin(), center.end()) : from_input(center);
}

std::vector<double> Features::to_model(std::span<const double> center) const {
  std::vector<double> values(center.begin(), center.end());
  for (std::size_t b = 0; !projects() && b < values.size(); ++b) {
    values[b] = units_[b].to_input(values[b]);
  }
  return values;
}

Matrix Features::covariance_from_input(const Matrix& covariance) const {
  const auto factor = [&](std::size_t b) {
    return projects() ? preprocessing_.factor(b) : 1 / units_[b].scale;
  };
  Matrix scaled = covariance;
  for (std::size_t a = 0; a < scaled.size(); ++a) {
    for (std::size_t b = 0; b < scaled.size(); ++b) scaled[a][b] *= factor(a) * factor(b);
  }
  const Matrix& axes = preprocessing_.axes;
  return projects() ? times_transposed(times_transposed(axes, scaled), axes) : scaled;
}

SampleBlock ProjectedSource::read(std::size_t block) const {
  return stored_.read(block, [&](const SampleView& samples) { return features_.project(samples); });
}

}  // namespace geocluster
