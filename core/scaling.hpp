#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geocluster/core/statistics.hpp"

namespace geocluster {

enum class ScaleMode : std::uint8_t { kAuto, kNone, kStandard, kRange };
inline constexpr std::array kScaleNames{"auto", "none", "standard", "range"};

/// A band's declared units: input value = stored value x scale + offset.
struct BandUnits {
  double scale = 1;
  double offset = 0;

  bool changes_values() const { return scale != 1 || offset != 0; }
  double to_input(double stored) const { return stored * scale + offset; }
  double to_stored(double input) const { return (input - offset) / scale; }
};

/// What to divide each band by, in input units, or nothing if the bands stay as they are.
/// kAuto standardizes bands that are plainly in different units.
std::vector<double> choose_deviations(ScaleMode mode, const Statistics& statistics,
                                      const std::vector<BandUnits>& units);

}  // namespace geocluster
