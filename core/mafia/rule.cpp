#include "geocluster/core/mafia/rule.hpp"

#include <cmath>
#include <ranges>
#include <set>
#include <utility>

namespace geocluster::mafia {
namespace {

/// A negative scale turns a range round, so that the other end is the one left out.
void turn_round(Range& stored, SampleType type) {
  const auto next = [&](double value) {
    return holds_integers(type) ? std::floor(value) + 1 : std::nextafter(value, INFINITY);
  };
  stored = {stored.band, next(stored.high), next(stored.low)};
}

}  // namespace

std::vector<std::uint32_t> bands_of(const Rule& rule) {
  std::set<std::uint32_t> bands;
  for (const Range& range : rule | std::views::join) bands.insert(range.band);
  return {bands.begin(), bands.end()};
}

Rule to_input(Rule stored, std::span<const BandUnits> units, SampleType type) {
  for (Range& range : stored | std::views::join) {
    const BandUnits& own = units[range.band];
    if (own.scale < 0) {
      const double level = holds_integers(type) ? 1 : 0;
      range = {range.band, range.high - level, range.low - level};
    }
    range = {range.band, own.to_input(range.low), own.to_input(range.high)};
  }
  return stored;
}

Rule to_stored(Rule input, std::span<const BandUnits> units, SampleType type) {
  for (Range& range : input | std::views::join) {
    const BandUnits& own = units[range.band];
    const auto convert = [&](double edge) {
      // An edge that was a level must not slip past it by rounding.
      const double stored = own.to_stored(edge);
      return std::abs(stored - std::round(stored)) < 1e-6 && holds_integers(type)
                 ? std::round(stored)
                 : stored;
    };
    range = {range.band, convert(range.low), convert(range.high)};
    if (own.scale < 0) turn_round(range, type);
  }
  return input;
}

}  // namespace geocluster::mafia
