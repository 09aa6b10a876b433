#pragma once

#include <gdal_priv.h>
#include <gdal_rat.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "geocluster/core/model.hpp"

namespace geocluster {

/// What a pixel of a map holds: a class, or the id of a segment.
using MapValue = std::int64_t;

/// Beyond it, a float64 sample may have been rounded.
inline constexpr double kLargestMapValue = 0x1p53 - 1;

inline bool is_map_value(double number) {
  return std::abs(number) <= kLargestMapValue && number == std::trunc(number);
}

/// The most classes that are counted and listed.
inline constexpr std::size_t kMaxListedClasses = std::size_t{1} << 16;

inline constexpr const char* kRuleColumn = "Rule";

struct MapClass {
  using Cell = std::variant<int, double, std::string>;

  std::string name{};
  std::optional<Color> color{};
  std::vector<Cell> cells{};  ///< For each of the legend's columns, or empty.
  std::uint64_t count = 0;
  std::optional<double> area{};  ///< Square metres.
};

/// What a raster band says of its values: its palette, category names and attribute table.
struct MapLegend {
  /// Of the attribute table, apart from those that MapClass has members for.
  struct Column {
    std::string name;
    GDALRATFieldType type = GFT_Real;
    GDALRATFieldUsage usage = GFU_Generic;

    /// For a class of which it says nothing.
    MapClass::Cell blank() const;
  };

  std::map<MapValue, MapClass> classes{};
  std::vector<Column> columns{};
  std::vector<GDALColorEntry> palette{};  ///< By value. It may have more entries than are used.
  std::string name_column = "Name";
  bool is_counted = true;

  /// A value that is not listed has no name, and the palette's colour.
  MapClass describe(MapValue value) const;
  /// Lists it, and makes the palette agree if `value` can be in one.
  void set(MapValue value, MapClass entry);
  /// Lists every value from 0 to the largest, if those can be in a palette.
  void fill_gaps();
};

MapLegend read_legend(GDALRasterBand& band, std::optional<double> nodata);

GDALColorTable to_palette(const MapLegend& legend);
/// By value; empty if no class has a name.
CPLStringList to_category_names(const MapLegend& legend, bool zero_is_nodata);

/// A GeoTIFF takes it only before its pixels.
CPLErr write_palette(GDALRasterBand& band, const MapLegend& legend);
/// The category names and the attribute table.
CPLErr write_classes(GDALRasterBand& band, const MapLegend& legend);

}  // namespace geocluster
