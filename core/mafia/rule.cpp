#include "geocluster/core/mafia/rule.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace geocluster::mafia {

std::vector<std::uint32_t> bands_of(const Rule& rule) {
  std::set<std::uint32_t> bands;
  for (const Range& range : rule | std::views::join) bands.insert(range.band);
  return {bands.begin(), bands.end()};
}

Rule to_input(Rule stored, std::span<const BandUnits> units) {
  for (Range& range : stored | std::views::join) {
    const BandUnits& own = units[range.band];
    if (own.scale < 0) {
      // Turned round, a range would leave out its other end, so no sample may lie on an edge.
      const double nudge = 1e-3 * std::min(1.0, range.high - range.low);
      range = {range.band, range.high - nudge, range.low - nudge};
    }
    range = {range.band, own.to_input(range.low), own.to_input(range.high)};
  }
  return stored;
}

Rule to_stored(Rule input, std::span<const BandUnits> units) {
  for (Range& range : input | std::views::join) {
    const BandUnits& own = units[range.band];
    if (!own.changes_values()) continue;
    const auto convert = [&](double edge) {
      // An edge that is a whole number must not slip past it by rounding.
      const double error = 0x1p-49 * (std::abs(edge) + std::abs(own.offset)) / std::abs(own.scale);
      const double stored = own.to_stored(edge);
      return std::abs(stored - std::round(stored)) < std::min(error, 1e-6) ? std::round(stored)
                                                                           : stored;
    };
    range = {range.band, convert(range.low), convert(range.high)};
    if (own.scale < 0) {
      range = {range.band, std::nextafter(range.high, INFINITY),
               std::nextafter(range.low, INFINITY)};
    }
  }
  return input;
}

}  // namespace geocluster::mafia
