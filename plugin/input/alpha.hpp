#pragma once

#include <gdal_priv.h>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {

/// Whether a band marked as alpha holds measurements: under half of its non-zero values equal its
/// maximum. GDAL marks any fourth Byte band as alpha, and it is often near-infrared.
bool alpha_holds_data(GDALRasterBand& band, Size block, const Progress& progress);

}  // namespace geocluster
