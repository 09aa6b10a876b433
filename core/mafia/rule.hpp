#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/scaling.hpp"

namespace geocluster::mafia {

/// The samples with low <= value < high in one band.
struct Range {
  std::uint32_t band = 0;
  double low = 0;
  double high = 0;

  auto operator<=>(const Range&) const = default;
};

/// The samples that lie in all of these.
using Box = std::vector<Range>;
/// The samples that lie in any of these.
using Rule = std::vector<Box>;

/// Those that it names, rising.
std::vector<std::uint32_t> bands_of(const Rule& rule);

/// The same samples, described in the other units.
Rule to_input(Rule stored, std::span<const BandUnits> units);
Rule to_stored(Rule input, std::span<const BandUnits> units);

}  // namespace geocluster::mafia
