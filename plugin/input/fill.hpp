#pragma once

#include <gdal_priv.h>

#include <vector>

#include "geocluster/plugin/gdal/sources.hpp"

namespace geocluster {

/// Zeros that mean "outside the scene" although the file does not say so.
struct FillRule {
  std::vector<int> bands;  ///< The bands that judge it, chosen or not. Empty if there is no fill.
  bool any_band = false;   ///< A zero in one band is enough. Otherwise all must be zero.
};

/// Sentinel-2 and Landsat files, and other 16-bit images of three or more bands, have fill unless
/// they declare nodata or a mask.
FillRule find_fill(GDALDataset& dataset, const Sources& sources);

}  // namespace geocluster
