#include "geocluster/core/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace geocluster {
namespace {

// Hyperspectral bands share a unit, yet their deviations differ widely.
constexpr std::size_t kMostMixedBands = 32;
constexpr double kMixedUnitsRatio = 50;

bool in_different_units(std::vector<double> deviations) {
  if (deviations.size() > kMostMixedBands) return false;
  std::erase(deviations, 0.0);  // A constant band says nothing about its unit.
  if (deviations.empty()) return false;
  std::ranges::sort(deviations);
  return deviations.back() > kMixedUnitsRatio * deviations[(deviations.size() - 1) / 2];
}

}  // namespace

Scaling choose_scaling(ScaleMode mode, const Statistics& statistics,
                       const std::vector<BandUnits>& units) {
  std::vector<double> deviations(units.size());
  for (std::size_t b = 0; b < units.size(); ++b) {
    deviations[b] = statistics.deviation(b) * std::abs(units[b].scale);
  }

  Scaling scaling;
  scaling.standardized =
      mode == ScaleMode::kStandard || (mode == ScaleMode::kAuto && in_different_units(deviations));
  std::vector<double> factors(units.size());
  for (std::size_t b = 0; b < units.size(); ++b) {
    const bool divide = scaling.standardized && deviations[b] > 0;
    factors[b] = std::abs(units[b].scale) / (divide ? deviations[b] : 1);
  }
  const double largest = std::ranges::max(factors);
  for (const double factor : factors) {
    const double relative = factor / largest;
    scaling.weights.push_back(std::max(relative * relative, std::numeric_limits<double>::min()));
  }
  scaling.distance_unit = largest * largest;
  return scaling;
}

}  // namespace geocluster
