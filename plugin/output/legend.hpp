#pragma once

#include <gdal_priv.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/model.hpp"

namespace geocluster {

struct LegendEntry {
  ClassId id = 0;
  std::size_t cluster = 0;  ///< The class's position in the model.
  std::string name;
  Color color{};
  std::vector<double> center;         ///< In input units.
  std::optional<std::string> rule{};  ///< If the model has rules.
  std::uint64_t count = 0;
  std::optional<double> area{};  ///< Square metres, if the raster is georeferenced.
};

/// In order of id.
using Legend = std::vector<LegendEntry>;

/// Counts and areas are left for labelling to fill in.
Legend make_legend(const Model& model);

/// The narrowest type for ids up to `largest`.
SampleType class_type(std::size_t largest);

CPLErr set_colors(GDALRasterBand& band, const Legend& legend);
CPLErr set_category_names(GDALRasterBand& band, const Legend& legend);
/// `band_numbers` name the columns of the centres.
CPLErr set_attribute_table(GDALRasterBand& band, const Legend& legend,
                           const std::vector<int>& band_numbers);

}  // namespace geocluster
