#include "geocluster/core/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geocluster/core/covariance.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

void invert_into(const Matrix& lower, cpu::Gaussian& gaussian) {
  std::vector<double>& inverse = gaussian.whitening;
  for (std::size_t i = 0; i < lower.size(); ++i) {
    std::vector<double> row(i + 1);
    row[i] = 1;
    for (std::size_t m = 0; m < i; ++m) {
      for (std::size_t j = 0; j <= m; ++j) row[j] -= lower[i][m] * inverse[m * (m + 1) / 2 + j];
    }
    for (const double value : row) inverse.push_back(value / lower[i][i]);
    gaussian.log_determinant += 2 * std::log(lower[i][i]);
  }
}

/// The members' mean squared distance, to which a dimension that is all ridge adds nothing.
std::size_t dimensions_apart_from(const std::vector<double>& ridge,
                                  const std::vector<double>& whitening) {
  auto dimensions = static_cast<double>(ridge.size());
  auto term = whitening.begin();
  for (std::size_t row = 0; row < ridge.size(); ++row) {
    for (std::size_t b = 0; b <= row; ++b, ++term) dimensions -= ridge[b] * *term * *term;
  }
  return static_cast<std::size_t>(std::max(1.0, std::round(dimensions)));
}

}  // namespace

std::vector<cpu::Gaussian> class_gaussians(const Model& model, const Features& features) {
  std::vector<cpu::Gaussian> gaussians(model.classes.size());
  std::vector<Signature> classes(gaussians.size());
  parallel_each(gaussians.size(), [&](std::size_t j) {
    const ModelClass& entry = model.classes[j];
    gaussians[j].mean = entry.members.count > 0 ? features.from_input(entry.members.mean)
                                                : features.from_model(entry.center);
    classes[j] = {entry.members.count, gaussians[j].mean,
                  features.covariance_from_input(entry.members.covariance)};
  });
  const Matrix ridges = regularize(classes);
  parallel_each(gaussians.size(), [&](std::size_t j) {
    const ModelClass& entry = model.classes[j];
    Matrix& matrix = classes[j].covariance;
    if (!factorize(matrix)) {
      throw Error("the model's covariance for class " + std::to_string(entry.id) +
                  " is damaged: it is not positive semi-definite; save the model again");
    }
    invert_into(matrix, gaussians[j]);
    gaussians[j].dimensions = dimensions_apart_from(ridges[j], gaussians[j].whitening);
  });
  return gaussians;
}

double share_beyond(double squared_distance, std::size_t dimensions) {
  // Abramowitz and Stegun, 26.4.4 and 26.4.5.
  const double half = std::min(squared_distance / 2, 1e6);
  const bool odd = dimensions % 2 == 1;
  double share = odd ? std::erfc(std::sqrt(half)) : 0;
  double term = std::exp(-half) * (odd ? 2 * std::sqrt(half) * std::numbers::inv_sqrtpi : 1);
  for (std::size_t twice = odd ? 3 : 2; twice <= dimensions; twice += 2) {
    share += term;
    term *= 2 * half / static_cast<double>(twice);
  }
  return std::min(share, 1.0);
}

double squared_distance_leaving(double share, std::size_t dimensions) {
  double near = 0;
  double far = 1e4;
  for (int step = 0; step < 50; ++step) {
    const double middle = (near + far) / 2;
    (share_beyond(middle, dimensions) >= share ? near : far) = middle;
  }
  return far;
}

}  // namespace geocluster
