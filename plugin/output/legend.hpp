#pragma once

#include <gdal_priv.h>
#include <gdal_rat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/model.hpp"

namespace geocluster {

struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
};

struct LegendEntry {
  ClassId id = 0;
  std::size_t cluster = 0;  ///< The centre's position in the model.
  std::string name;
  Color color;
  std::vector<double> center;  ///< In input units.
  std::uint64_t count = 0;
  std::optional<double> area;  ///< Square metres, if the raster is georeferenced.
};

/// In order of id.
using Legend = std::vector<LegendEntry>;

/// Names and colours a model's classes. Counts and areas are left for labelling to fill in.
Legend make_legend(const Model& model);

GDALColorTable color_table(const Legend& legend);
CPLStringList category_names(const Legend& legend);
/// `band_numbers` name the columns of the centres.
GDALDefaultRasterAttributeTable attribute_table(const Legend& legend,
                                                const std::vector<int>& band_numbers);

}  // namespace geocluster
