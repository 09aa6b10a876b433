#pragma once

#include <array>
#include <cstdint>

#include "geocluster/core/mafia/clusters.hpp"

namespace geocluster::mafia {

enum class Grid : std::uint8_t { kPaper, kHills, kSlices };
inline constexpr std::array kGridNames{"paper", "hills", "slices"};

/// What MAFIA found, in stored units, and how.
struct Outcome : Selection {
  std::size_t passes = 0;
  std::uint64_t work = 0;
  bool met_limit = false;  ///< Of work, so that a search was given up.
  Grid grid = Grid::kHills;
  /// The paper's alpha, or for hills the share of each that a dense unit must hold.
  double density = 0;
};

}  // namespace geocluster::mafia
