#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/statistics.hpp"

namespace geocluster {

enum class ScaleMode : std::uint8_t { kAuto, kNone, kStandard };

/// A band's declared units: input value = stored value x scale + offset.
struct BandUnits {
  double scale = 1;
  double offset = 0;

  double to_input(double stored) const { return stored * scale + offset; }
  double to_stored(double input) const { return (input - offset) / scale; }
};

/// How the bands count in the distance between stored values.
struct Scaling {
  bool standardized = false;
  /// The largest is 1, so that bands in one unit are compared with no rounding at all.
  std::vector<double> weights;
  /// Turns a distance by `weights` into squared input units, or squared deviations if standardized.
  double distance_unit = 1;
};

/// kAuto standardizes bands that are plainly in different units.
Scaling choose_scaling(ScaleMode mode, const Statistics& statistics,
                       const std::vector<BandUnits>& units);

}  // namespace geocluster
