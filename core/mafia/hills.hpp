#pragma once

#include <vector>

#include "geocluster/core/mafia/windows.hpp"

namespace geocluster::mafia {

/// The grid for clusters that stand apart: each hill of a histogram is one window.
struct Hills {
  /// Each one's threshold is its count above the band's background.
  Windows windows;
  std::vector<std::uint32_t> uneven_bands;  ///< Those that are plainly not uniform.
  bool has_broad_hill = false;              ///< It fills its band, and is no window.
};

Hills find_hills(const std::vector<Histogram>& histograms, const Chance& chance);

}  // namespace geocluster::mafia
