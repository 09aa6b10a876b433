#pragma once

#include <vector>

#include "geocluster/plugin/output/tiled_raster.hpp"
#include "geocluster/plugin/regions/class_tally.hpp"

namespace geocluster {

/// Writes a map from its rows, and counts its classes on the way.
class MapWriter {
 public:
  /// `format` must have a nodata value if any run is to have none.
  MapWriter(const RasterTarget& target, const MapGrid& grid, BandFormat format, MapLegend legend,
            Notes& notes);

  /// From the top down. Throws Error if a class has the value that marks nodata.
  void write(const Runs& runs);
  /// Returns the legend, with the counts.
  MapLegend close() &&;

 private:
  template <typename T>
  void write_as(const Runs& runs);

  std::string name_;
  BandFormat format_;
  MapLegend legend_;
  TiledRaster raster_;
  ClassTally tally_;
  std::vector<std::byte> pixels_;
};

}  // namespace geocluster
