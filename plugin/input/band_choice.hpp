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

/// Drops the bands of weight 0. Without `weights`, each has 1.
void apply_weights(const std::vector<double>& weights, BandChoice& choice);

}  // namespace geocluster
