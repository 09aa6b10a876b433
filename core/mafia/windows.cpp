#include "geocluster/core/mafia/windows.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster::mafia {
namespace {

/// Of equal length, but for the last.
std::vector<BinRun> cut(std::uint32_t bins, std::uint32_t parts) {
  const std::uint32_t length = divide_up(bins, parts);
  std::vector<BinRun> runs;
  for (std::uint32_t first = 0; first < bins; first += length) {
    runs.push_back({first, std::min(bins, first + length)});
  }
  return runs;
}

double fullest_bin(const Histogram& histogram, BinRun run) {
  double fullest = 0;
  for (std::uint32_t bin = run.first; bin < run.end; ++bin) {
    fullest = std::max(fullest, histogram.count({bin, bin + 1}));
  }
  return fullest;
}

std::vector<BinRun> adaptive_grid(const Histogram& histogram, const PaperGrid& grid) {
  std::vector<BinRun> merged;
  double height = 0;
  for (const BinRun run : cut(histogram.bins().count, grid.windows)) {
    const double own = fullest_bin(histogram, run);
    if (!merged.empty() && std::abs(own - height) <= grid.beta * std::max(own, height)) {
      merged.back().end = run.end;
      height = std::max(height, own);
    } else {
      merged.push_back(run);
      height = own;
    }
  }
  return merged.size() == 1 ? cut(histogram.bins().count, grid.uniform_windows) : merged;
}

}  // namespace

Windows paper_windows(const std::vector<Histogram>& histograms, const PaperGrid& grid,
                      const Chance& chance) {
  Windows windows;
  for (const Histogram& histogram : histograms) {
    bool follows_dense = false;
    for (const BinRun run : adaptive_grid(histogram, grid)) {
      const double count = histogram.count(run);
      const double expected = histogram.expected(run);
      const double threshold = std::max(1.0, std::floor(grid.alpha * expected));
      // Below 1, alpha asks for windows that are no denser than noise.
      const bool is_dense =
          count >= threshold && (grid.alpha < 1 || chance.rules_out(count, expected));
      if (is_dense && follows_dense) windows.back().touches_next = true;
      if (is_dense) windows.push_back({histogram.range(run), threshold});
      follows_dense = is_dense;
    }
  }
  return windows;
}

}  // namespace geocluster::mafia
