#include "geocluster/core/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

// With this many samples for each dimension, a class's own covariance is trusted.
constexpr double kTrustedSamplesPerDimension = 10;
// Added to each variance, as a share of it or of the pooled one.
constexpr double kRidge = 1e-6;

Matrix pooled_covariance(const Model& model, const std::vector<Matrix>& covariances) {
  const std::size_t size = covariances.front().size();
  double samples = 0;
  for (const ModelClass& entry : model.classes) samples += static_cast<double>(entry.members.count);
  Matrix pooled(size, std::vector<double>(size));
  for (std::size_t j = 0; j < covariances.size(); ++j) {
    const double share =
        static_cast<double>(model.classes[j].members.count) / std::max(samples, 1.0);
    for (std::size_t a = 0; a < size; ++a) {
      for (std::size_t b = 0; b < size; ++b) pooled[a][b] += share * covariances[j][a][b];
    }
  }
  return pooled;
}

/// For each dimension, a positive variance to measure the ridge by.
std::vector<double> usual_variances(const Matrix& pooled,
                                    const std::vector<cpu::Gaussian>& classes) {
  std::vector<double> variances(pooled.size());
  for (std::size_t b = 0; b < pooled.size(); ++b) {
    const auto [low, high] =
        std::ranges::minmax_element(classes, {}, [b](const auto& entry) { return entry.mean[b]; });
    const double span = high->mean[b] - low->mean[b];
    variances[b] = pooled[b][b] > 0 ? pooled[b][b] : span * span;
  }
  const double largest = std::ranges::max(variances);
  for (double& variance : variances) variance = variance > 0 ? variance : std::max(largest, 1.0);
  return variances;
}

/// Returns what was added to each variance.
std::vector<double> regularize(Matrix& covariance, std::uint64_t count, const Matrix& pooled,
                               const std::vector<double>& usual) {
  std::vector<double> ridge;
  const double trusted = kTrustedSamplesPerDimension * static_cast<double>(pooled.size());
  const double own = std::min(1.0, static_cast<double>(count) / trusted);
  for (std::size_t a = 0; a < pooled.size(); ++a) {
    for (std::size_t b = 0; b < pooled.size(); ++b) {
      covariance[a][b] = own * covariance[a][b] + (1 - own) * pooled[a][b];
    }
    covariance[a][a] += ridge.emplace_back(kRidge * std::max(covariance[a][a], usual[a]));
  }
  return ridge;
}

/// Overwrites the lower triangle with Cholesky's factor. False unless it is positive definite.
/// LAPACK's would differ in its last bits from machine to machine.
bool factorize(Matrix& matrix) {
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double* row = matrix[i].data();
      const double rest = row[j] - std::inner_product(row, row + j, matrix[j].data(), 0.0);
      if (j == i && (rest <= 0 || !std::isfinite(rest))) return false;
      matrix[i][j] = j == i ? std::sqrt(rest) : rest / matrix[j][j];
    }
  }
  return true;
}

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
  std::vector<Matrix> covariances(gaussians.size());
  parallel_each(gaussians.size(), [&](std::size_t j) {
    const ModelClass& entry = model.classes[j];
    gaussians[j].mean = entry.members.count > 0 ? features.from_input(entry.members.mean)
                                                : features.from_model(entry.center);
    covariances[j] = features.covariance_from_input(entry.members.covariance);
  });
  const Matrix pooled = pooled_covariance(model, covariances);
  const std::vector<double> usual = usual_variances(pooled, gaussians);
  parallel_each(gaussians.size(), [&](std::size_t j) {
    const ModelClass& entry = model.classes[j];
    Matrix& matrix = covariances[j];
    const std::vector<double> ridge = regularize(matrix, entry.members.count, pooled, usual);
    if (!factorize(matrix)) {
      throw Error("the model's covariance for class " + std::to_string(entry.id) +
                  " is damaged: it is not positive semi-definite; save the model again");
    }
    invert_into(matrix, gaussians[j]);
    gaussians[j].dimensions = dimensions_apart_from(ridge, gaussians[j].whitening);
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
