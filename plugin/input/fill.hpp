#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/plugin/input/band_choice.hpp"

namespace geocluster {

/// Zeros of one raster that mean "outside the scene" although the file does not say so.
struct FillRule {
  /// Where a pixel must be zero.
  enum class Scope : std::uint8_t {
    kAnyBand,
    kAllBands,
    kWholeStack,  ///< In all bands of every raster that has this scope.
  };

  std::vector<int> bands;  ///< The bands that judge it, chosen or not. Empty if there is no fill.
  Scope scope = Scope::kAllBands;
};

/// One rule for each raster. Sentinel-2 and Landsat bands, and other 16-bit images of three or more
/// bands, have fill unless they declare nodata or a mask.
std::vector<FillRule> find_fill(const Catalog& catalog, const BandChoice& choice, NodataRule rule);

}  // namespace geocluster
