#include "geocluster/plugin/model/pca.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace geocluster {
namespace {

// Below this share, an axis holds only rounding.
constexpr double kLeastShare = 1e-11;

/// Eigensolvers differ in an axis's sign and in its last bits, so both are settled here.
std::vector<double> canonical(const cv::Mat& row) {
  std::vector<double> axis(row.begin<double>(), row.end<double>());
  for (double& term : axis) term = std::round(term * 0x1p24) * 0x1p-24;
  const double largest = std::ranges::max(axis, {}, [](double term) { return std::abs(term); });
  for (double& term : axis) term = largest < 0 ? -term : term;
  return axis;
}

}  // namespace

std::vector<double> add_principal_axes(const Signature& data, double wanted, Preprocessing& steps) {
  const std::size_t bands = data.mean.size();
  cv::Mat_<double> covariance(static_cast<int>(bands), static_cast<int>(bands));
  auto cell = covariance.begin();
  for (std::size_t a = 0; a < bands; ++a) {
    for (std::size_t b = 0; b < bands; ++b) {
      *cell++ = data.covariance[a][b] * (steps.factor(a) * steps.factor(b));
    }
  }
  const double total = cv::trace(covariance)[0];
  cv::Mat variances;
  cv::Mat axes;
  cv::eigen(covariance, variances, axes);

  std::vector<double> shares;
  double kept = 0;
  for (int i = 0; i < axes.rows && (wanted < 1 ? kept : i) < wanted; ++i) {
    const double share = total > 0 ? variances.at<double>(i) / total : 0;
    if (i > 0 && share < kLeastShare) break;
    steps.axes.push_back(canonical(axes.row(i)));
    kept += shares.emplace_back(share);
  }
  steps.origin = data.mean;
  return shares;
}

}  // namespace geocluster
