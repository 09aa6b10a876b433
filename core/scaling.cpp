#include "geocluster/core/scaling.hpp"

#include <algorithm>
#include <cmath>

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

std::vector<double> choose_deviations(ScaleMode mode, const Statistics& statistics,
                                      const std::vector<BandUnits>& units) {
  std::vector<double> deviations(units.size());
  for (std::size_t b = 0; b < units.size(); ++b) {
    const BandStatistics& band = statistics.bands[b];
    deviations[b] = (mode == ScaleMode::kRange ? band.max - band.min : statistics.deviation(b)) *
                    std::abs(units[b].scale);
  }
  if (mode == ScaleMode::kNone || (mode == ScaleMode::kAuto && !in_different_units(deviations))) {
    return {};
  }
  std::ranges::replace(deviations, 0.0, 1.0);
  return deviations;
}

}  // namespace geocluster
