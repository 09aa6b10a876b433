#pragma once

#include <string>

#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/output/map_legend.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"

namespace geocluster {

/// A band's description says which of the two it holds.
inline constexpr const char* kClassBand = "class";
inline constexpr const char* kSegmentBand = "segment";

/// One band of whole numbers: classes, or the ids of segments.
struct ClassMap {
  RasterLayout layout;
  BandFormat format;
  MapLegend legend;
  bool is_counted = false;  ///< The legend lists every class, with its count and area.

  bool holds_segments() const { return format.description == kSegmentBand; }
};

/// `band_option` chooses among several bands. Throws Error.
ClassMap open_map(const std::string& path, RasterOptions options, const std::string& band_option,
                  Notes& notes);

/// A map that this job has just written. Its legend is given, since GDAL may be set to keep none.
ClassMap reopen_map(const RasterTarget& target, MapLegend legend);

}  // namespace geocluster
