#pragma once

#include <optional>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/input/catalog.hpp"
#include "geocluster/plugin/input/raster_options.hpp"

namespace geocluster {

/// Bands are given by their positions in a catalog.
struct BandChoice {
  std::vector<std::size_t> features;
  std::vector<double> weights;  ///< Of each of those.
  std::vector<std::size_t> alphas;
};

/// With a `model`, it finds that model's bands unless the options name others.
BandChoice choose_bands(const Catalog& catalog, const RasterOptions& options, const Model* model,
                        Notes& notes, const Progress& progress);

/// What numbers, names and ranges of either stand for. Messages start with `flag`.
std::vector<std::size_t> find_bands(const Catalog& catalog, const std::vector<std::string>& words,
                                    const char* flag);

}  // namespace geocluster
