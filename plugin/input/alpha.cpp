#include "geocluster/plugin/input/alpha.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace geocluster {
namespace {

constexpr std::uint64_t kAlwaysScanned = std::uint64_t{1} << 22;

struct Census {
  std::uint64_t non_zero = 0;
  std::uint64_t at_maximum = 0;
  double maximum = -std::numeric_limits<double>::infinity();

  void add(const std::vector<double>& values) {
    for (const double value : values) {
      if (value == 0) continue;
      ++non_zero;
      if (value > maximum) at_maximum = 0;
      maximum = std::max(maximum, value);
      at_maximum += value == maximum ? 1 : 0;
    }
  }
};

/// Spares a large raster a second decoding, if windows spread over it leave no doubt.
std::optional<bool> probe(GDALRasterBand& band, Size raster) {
  constexpr int kGrid = 4;
  const Size half_cell{raster.width / (2 * kGrid), raster.height / (2 * kGrid)};
  const Size size{std::min(64, half_cell.width), std::min(64, half_cell.height)};
  if (size.pixels() == 0) return std::nullopt;

  Census census;
  for (int row = 0; row < kGrid; ++row) {
    for (int column = 0; column < kGrid; ++column) {
      census.add(read_window(
          band, {half_cell.width * (2 * column + 1), half_cell.height * (2 * row + 1), size}));
    }
  }
  if (2 * census.non_zero < size.pixels() * kGrid * kGrid) return std::nullopt;
  if (16 * census.at_maximum < census.non_zero) return true;
  if (16 * census.at_maximum > 15 * census.non_zero) return false;
  return std::nullopt;
}

}  // namespace

bool alpha_holds_data(GDALRasterBand& band, Size block, const Progress& progress) {
  const Size raster = size_of(*band.GetDataset());
  if (raster.pixels() > kAlwaysScanned) {
    if (const std::optional<bool> verdict = probe(band, raster)) return *verdict;
  }
  Census census;
  const Tiling tiling = Tiling::of_blocks(raster, block, kWindowPixels);
  for (std::size_t i = 0; i < tiling.count(); ++i) {
    progress.poll();
    census.add(read_window(band, tiling[i]));
  }
  return 2 * census.at_maximum < census.non_zero;
}

}  // namespace geocluster
