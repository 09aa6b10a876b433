#include "geocluster/core/covariance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

// With this many samples for each dimension, a class's own covariance is trusted.
constexpr double kTrustedSamplesPerDimension = 10;
// Added to each variance, as a share of it or of the pooled one.
constexpr double kRidge = 1e-6;

Matrix pooled_covariance(const std::vector<Signature>& classes) {
  const std::size_t size = classes.front().covariance.size();
  double samples = 0;
  for (const Signature& entry : classes) samples += static_cast<double>(entry.count);
  Matrix pooled(size, std::vector<double>(size));
  for (const Signature& entry : classes) {
    const double share = static_cast<double>(entry.count) / std::max(samples, 1.0);
    for (std::size_t a = 0; a < size; ++a) {
      for (std::size_t b = 0; b < size; ++b) pooled[a][b] += share * entry.covariance[a][b];
    }
  }
  return pooled;
}

/// For each dimension, a positive variance to measure the ridge by.
std::vector<double> usual_variances(const Matrix& pooled, const std::vector<Signature>& classes) {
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

/// What the mean of two classes' covariances says of them. Both are NaN if it is singular.
struct PairTerms {
  PairTerms(const Signature& first, const Signature& second) {
    Matrix lower = first.covariance;
    for (std::size_t a = 0; a < lower.size(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        lower[a][b] = (lower[a][b] + second.covariance[a][b]) / 2;
      }
    }
    if (!factorize(lower)) squared_distance = log_determinant = NAN;
    std::vector<double> whitened;
    for (std::size_t a = 0; a < lower.size(); ++a) {
      const double known =
          std::inner_product(whitened.begin(), whitened.end(), lower[a].begin(), 0.0);
      whitened.push_back((first.mean[a] - second.mean[a] - known) / lower[a][a]);
      squared_distance += whitened.back() * whitened.back();
      log_determinant += 2 * std::log(lower[a][a]);
    }
  }

  double squared_distance = 0;  ///< Mahalanobis's, between the means.
  double log_determinant = 0;
};

}  // namespace

Matrix regularize(std::vector<Signature>& classes) {
  const Matrix pooled = pooled_covariance(classes);
  const std::vector<double> usual = usual_variances(pooled, classes);
  const double trusted = kTrustedSamplesPerDimension * static_cast<double>(pooled.size());
  Matrix ridges(classes.size());
  parallel_each(classes.size(), [&](std::size_t j) {
    Matrix& covariance = classes[j].covariance;
    const double own = std::min(1.0, static_cast<double>(classes[j].count) / trusted);
    for (std::size_t a = 0; a < pooled.size(); ++a) {
      for (std::size_t b = 0; b < pooled.size(); ++b) {
        covariance[a][b] = own * covariance[a][b] + (1 - own) * pooled[a][b];
      }
      covariance[a][a] += ridges[j].emplace_back(kRidge * std::max(covariance[a][a], usual[a]));
    }
  });
  return ridges;
}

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

Matrix jeffries_matusita(std::vector<Signature> classes, const Progress& progress) {
  regularize(classes);
  const std::size_t count = classes.size();
  std::vector<double> own(count);
  parallel_each(count,
                [&](std::size_t j) { own[j] = PairTerms(classes[j], classes[j]).log_determinant; });
  Matrix distances(count, std::vector<double>(count));
  parallel_each(count, [&](std::size_t j) {
    for (std::size_t i = 0; i < j; ++i) {
      progress.poll();
      const PairTerms pair(classes[i], classes[j]);
      const double bhattacharyya =
          pair.squared_distance / 8 + (pair.log_determinant - (own[i] + own[j]) / 2) / 2;
      distances[i][j] = distances[j][i] = -2 * std::expm1(-bhattacharyya);
    }
  });
  return distances;
}

}  // namespace geocluster
