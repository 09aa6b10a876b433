#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/output/map_legend.hpp"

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

/// `band_numbers` name the columns of the centres.
MapLegend to_map_legend(const Legend& legend, const std::vector<int>& band_numbers);

}  // namespace geocluster
