#pragma once

#include <vector>

#include "geocluster/core/mafia/histogram.hpp"

namespace geocluster::mafia {

/// A part of one band that may be dense.
struct Window {
  Range range;
  double threshold = 0;  ///< The least count of a dense unit that has it.
  bool touches_next = false;
};

/// In order of band, and then of value.
using Windows = std::vector<Window>;

/// The parameters of Adinetz et al., "GPUMAFIA", 2013.
struct PaperGrid {
  double alpha = 1.5;
  double beta = 0.25;
  std::uint32_t bins = 1000;
  std::uint32_t windows = 100;
  std::uint32_t uniform_windows = 5;
};

/// The dense windows of the paper's adaptive grid.
Windows paper_windows(const std::vector<Histogram>& histograms, const PaperGrid& grid,
                      const Chance& chance);

}  // namespace geocluster::mafia
