#pragma once

// Linear maps of samples. They work in float64, in band order and with no fused operation, so
// every instruction set gives the same bits.

#include <span>
#include <vector>

#include "geocluster/core/samples.hpp"

namespace geocluster::cpu {

/// y = (x - origin) x factors
struct Rescaling {
  std::span<const double> origin;
  std::span<const double> factors;
};

/// Writes each y's product with each of `axes`, as float32.
void project_on_axes(const SampleView& samples, const Rescaling& rescaling,
                     std::span<const std::vector<double>> axes, SampleBuffer& features);

/// Writes y / |y|, as float32. `instead_of_zero` stands in for a y that has no direction.
void project_on_sphere(const SampleView& samples, const Rescaling& rescaling,
                       std::span<const double> instead_of_zero, SampleBuffer& features);

/// A normal distribution whose covariance is L L^T.
struct Gaussian {
  std::vector<double> mean;
  std::vector<double> whitening;  ///< The inverse of L: its lower triangle, row by row.
  double log_determinant = 0;     ///< Of the covariance.
  std::size_t dimensions = 0;     ///< In which its members vary.
};

/// Finds the densest of `gaussians` at each sample, and the squared Mahalanobis distance to it.
/// Ties go to the earlier one. `labels` come in as guesses, which affect only the speed.
void find_most_likely(const SampleView& samples, std::span<const Gaussian> gaussians,
                      std::span<Label> labels, std::span<double> distances);

}  // namespace geocluster::cpu
