#pragma once

#include <vector>

#include "geocluster/core/cpu/linear_kernel.hpp"
#include "geocluster/core/model.hpp"

namespace geocluster {

/// Each class's normal distribution, as back ends see the samples. A covariance that rests on few
/// samples leans on the pooled one, and a singular one is made invertible.
/// Throws Error if one cannot be a covariance.
std::vector<cpu::Gaussian> class_gaussians(const Model& model, const Features& features);

/// The share of a normal distribution that lies beyond a Mahalanobis distance: the upper tail of
/// chi-square.
double share_beyond(double squared_distance, std::size_t dimensions);

/// The squared distance that leaves `share` beyond it.
double squared_distance_leaving(double share, std::size_t dimensions);

}  // namespace geocluster
