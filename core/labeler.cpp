#include "geocluster/core/labeler.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geocluster/core/likelihood.hpp"

namespace geocluster {

Centers centers_of(const Model& model, const Features& features) {
  Centers centers(features.weights().size());
  for (const ModelClass& entry : model.classes)
    centers.push_back(features.from_model(entry.center));
  return centers;
}

Labeler::Labeler(const Model& model, const Features& features)
    : centers_(centers_of(model, features)),
      weights_(features.weights()),
      angles_(model.preprocessing.metric == Metric::kAngle),
      distance_unit_(features.distance_unit()) {
  const LabelRule& rule = model.rule;
  if (rule.labeling == Labeling::kLikelihood) {
    gaussians_ = class_gaussians(model, features);
    distance_unit_ = 1;
    if (rule.reject_confidence.value_or(0) > 0) {
      limit_ = squared_distance_leaving(rule.reject_confidence.value_or(0), centers_.bands());
    }
  }
  if (const std::optional<double> most = rule.reject_distance) {
    const double length = angles_ ? 2 * std::sin(std::min(*most, std::numbers::pi) / 2) : *most;
    limit_ = std::min(limit_, length * length / distance_unit_);
  }
}

std::vector<double> Labeler::refine(const SampleView& samples, std::span<Label> labels) const {
  std::vector<double> squares;
  if (gaussians_.empty()) {
    squares = own_distances(samples, labels, centers_, weights_);
  } else {
    squares.resize(samples.count);
    cpu::find_most_likely(samples, gaussians_, labels, squares);
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    labels[i] = squares[i] > limit_ ? rejected() : labels[i];
  }
  return squares;
}

double Labeler::distance(double squared) const {
  const double length = std::sqrt(squared * distance_unit_);
  return angles_ ? 2 * std::asin(std::min(length / 2, 1.0)) : length;
}

double Labeler::confidence(double squared) const { return share_beyond(squared, centers_.bands()); }

}  // namespace geocluster
