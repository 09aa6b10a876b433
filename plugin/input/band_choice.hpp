#pragma once

#include <vector>

#include "geocluster/plugin/input/band_lookup.hpp"
#include "geocluster/plugin/input/raster_options.hpp"

namespace geocluster {

struct BandChoice {
  BandList features;
  std::vector<double> weights;  ///< Of each of those.
  BandList alphas;
};

/// With a `model`, it finds that model's bands unless the options name others.
BandChoice choose_bands(const Catalog& catalog, const RasterOptions& options, const Model* model,
                        Notes& notes, const Progress& progress);

}  // namespace geocluster
