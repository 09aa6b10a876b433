#pragma once

#include <limits>
#include <span>
#include <vector>

#include "geocluster/core/cpu/linear_kernel.hpp"
#include "geocluster/core/model.hpp"

namespace geocluster {

/// Takes samples from their nearest centres to the classes that a model's rule gives them.
class Labeler {
 public:
  Labeler(const Model& model, const Features& features);

  /// The model's, as back ends see them.
  const Centers& centers() const { return centers_; }
  /// If so, refine() changes no label.
  bool keeps_nearest() const { return gaussians_.empty() && limit_ == kNoLimit; }
  /// The label of a rejected sample, which follows those of the classes.
  Label rejected() const { return static_cast<Label>(centers_.size()); }

  /// Corrects `labels`, which name the nearest centres. Returns each sample's squared distance from
  /// its class, or from the one that rejected it, for the two functions below.
  std::vector<double> refine(const SampleView& samples, std::span<Label> labels) const;

  /// In distance units, or radians, or by likelihood in standard deviations (Mahalanobis).
  double distance(double squared) const;
  /// By likelihood, the share of a class's members that are expected to lie farther out.
  double confidence(double squared) const;

 private:
  static constexpr double kNoLimit = std::numeric_limits<double>::infinity();

  Centers centers_;
  std::vector<double> weights_;
  std::vector<cpu::Gaussian> gaussians_;
  bool angles_;
  double distance_unit_;
  double limit_ = kNoLimit;
};

/// A model's centres as back ends see them.
Centers centers_of(const Model& model, const Features& features);

}  // namespace geocluster
