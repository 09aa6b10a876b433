#pragma once

#include <span>
#include <vector>

#include "geocluster/core/cpu/linear_kernel.hpp"
#include "geocluster/core/model.hpp"

namespace geocluster {

/// Takes samples from their nearest centres to the classes that a model's rule gives them.
class Labeler {
 public:
  Labeler(const Model& model, const Features& features) : Labeler(model, features, model.rule) {}
  Labeler(const Model& model, const Features& features, const LabelRule& rule);

  /// If so, neither refine() nor reject() changes a label.
  bool keeps_nearest() const { return !absolute_ && gaussians_.empty() && limits_.empty(); }
  /// The label of a rejected sample, which follows those of the classes.
  Label rejected() const { return static_cast<Label>(centers_.size()); }

  /// Given the nearest centres as back ends find them, finds those by the model's metric. Returns
  /// each sample's squared distance from its centre, for the functions below.
  std::vector<double> find_nearest(const SampleView& samples, std::span<Label> labels) const;
  /// From a centre, in distance units or radians.
  double length(double squared) const;

  bool uses_likelihood() const { return !gaussians_.empty(); }
  /// find_nearest(), or the same by likelihood if that is the rule.
  std::vector<double> refine(const SampleView& samples, std::span<Label> labels) const;

  /// length(), or by likelihood in standard deviations (Mahalanobis).
  double distance(double squared) const;
  /// By likelihood, the share of the class's members that are expected to lie farther out.
  double confidence(double squared, Label label) const;
  void reject(std::span<const double> squares, std::span<Label> labels) const;

 private:
  Centers centers_;
  std::vector<double> weights_;
  std::vector<cpu::Gaussian> gaussians_;
  bool angles_;
  bool absolute_;
  std::vector<bool> categorical_;
  double length_unit_;
  std::vector<double> limits_;  ///< On each class's squared distance; empty if none is rejected.
};

/// A model's centres as back ends see them.
Centers centers_of(const Model& model, const Features& features);

}  // namespace geocluster
