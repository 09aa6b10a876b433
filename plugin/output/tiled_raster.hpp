#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "geocluster/plugin/input/map_grid.hpp"
#include "geocluster/plugin/output/tile_assembler.hpp"

namespace geocluster {

/// Writes one band as a tiled, compressed GeoTIFF on the map's grid. Its nodata is 0 or, for
/// floating-point values, NaN.
class TiledRaster {
 public:
  static constexpr Size kTile{256, 256};

  /// Messages call it `name`.
  TiledRaster(const std::filesystem::path& file, const std::string& name, const MapGrid& grid,
              SampleType type, const char* description, Notes& notes);
  TiledRaster(const TiledRaster&) = delete;
  TiledRaster& operator=(const TiledRaster&) = delete;
  ~TiledRaster();

  GDALDataset& dataset() const { return *dataset_; }
  /// Calls `change(band)`, which returns a CPLErr.
  void change_band(const std::function<CPLErr(GDALRasterBand&)>& change);

  /// From any thread, but one at a time.
  void write(const Window& window, std::span<const std::byte> pixels) {
    assembler_.add(window, pixels);
  }

  /// Throws unless everything reached the disk.
  void close();

 private:
  std::string failure_;
  Notes& notes_;
  Dataset dataset_;
  TileAssembler assembler_;
};

}  // namespace geocluster
