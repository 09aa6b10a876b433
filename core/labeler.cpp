#include "geocluster/core/labeler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "geocluster/core/cpu/distance_kernel.hpp"
#include "geocluster/core/likelihood.hpp"

namespace geocluster {

Centers centers_of(const Model& model, const Features& features) {
  Centers centers(features.weights().size());
  for (const ModelClass& entry : model.classes) {
    centers.push_back(features.from_model(entry.center));
  }
  return centers;
}

Labeler::Labeler(const Model& model, const Features& features, const LabelRule& rule)
    : centers_(centers_of(model, features)),
      weights_(features.weights()),
      angles_(model.preprocessing.has_directions()),
      absolute_(is_absolute(model.preprocessing.metric)),
      categorical_(model.preprocessing.categorical),
      length_unit_(std::sqrt(features.distance_unit())) {
  if (rule.labeling == Labeling::kLikelihood) gaussians_ = class_gaussians(model, features);
  if (rule.reject_distance) {
    const double most = *rule.reject_distance / (uses_likelihood() ? 1 : length_unit_);
    const double length = angles_ ? 2 * std::sin(std::min(most, std::numbers::pi) / 2) : most;
    limits_.assign(centers_.size(), length * length);
  }
  if (const double least = rule.reject_confidence.value_or(0); least > 0) {
    limits_.resize(centers_.size(), std::numeric_limits<double>::infinity());
    for (std::size_t j = 0; j < gaussians_.size(); ++j) {
      limits_[j] = std::min(limits_[j], squared_distance_leaving(least, gaussians_[j].dimensions));
    }
  }
}

std::vector<double> Labeler::find_nearest(const SampleView& samples,
                                          std::span<Label> labels) const {
  if (!absolute_) return own_distances(samples, labels, centers_, weights_);
  std::vector<double> squares(samples.count);
  cpu::find_nearest_absolute(samples, centers_, weights_, categorical_, labels, squares);
  return squares;
}

double Labeler::length(double squared) const {
  const double root = std::sqrt(squared);
  return length_unit_ * (angles_ ? 2 * std::asin(std::min(root / 2, 1.0)) : root);
}

std::vector<double> Labeler::refine(const SampleView& samples, std::span<Label> labels) const {
  if (!uses_likelihood()) return find_nearest(samples, labels);
  std::vector<double> squares(samples.count);
  cpu::find_most_likely(samples, gaussians_, labels, squares);
  return squares;
}

double Labeler::distance(double squared) const {
  return uses_likelihood() ? std::sqrt(squared) : length(squared);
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
