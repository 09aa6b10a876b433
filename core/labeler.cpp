#include "geocluster/core/labeler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "geocluster/core/likelihood.hpp"

namespace geocluster {

Centers centers_of(const Model& model, const Features& features) {
  Centers centers(features.weights().size());
  for (const ModelClass& entry : model.classes) {
    centers.push_back(features.from_model(entry.center));
  }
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
  }
  if (const std::optional<double> most = rule.reject_distance) {
    const double length = angles_ ? 2 * std::sin(std::min(*most, std::numbers::pi) / 2) : *most;
    limits_.assign(centers_.size(), length * length / distance_unit_);
  }
  if (const double least = rule.reject_confidence.value_or(0); least > 0) {
    limits_.resize(centers_.size(), std::numeric_limits<double>::infinity());
    for (std::size_t j = 0; j < gaussians_.size(); ++j) {
      limits_[j] = std::min(limits_[j], squared_distance_leaving(least, gaussians_[j].dimensions));
    }
  }
}

std::vector<double> Labeler::refine(const SampleView& samples, std::span<Label> labels) const {
  if (gaussians_.empty()) return own_distances(samples, labels, centers_, weights_);
  std::vector<double> squares(samples.count);
  cpu::find_most_likely(samples, gaussians_, labels, squares);
  return squares;
}

double Labeler::distance(double squared, Label /*label*/) const {
  const double length = std::sqrt(squared * distance_unit_);
  return angles_ ? 2 * std::asin(std::min(length / 2, 1.0)) : length;
}

double Labeler::confidence(double squared, Label label) const {
  return share_beyond(squared, gaussians_[label].dimensions);
}

void Labeler::reject(std::span<const double> squares, std::span<Label> labels) const {
  for (std::size_t i = 0; !limits_.empty() && i < labels.size(); ++i) {
    labels[i] = squares[i] > limits_[labels[i]] ? rejected() : labels[i];
  }
}

}  // namespace geocluster
