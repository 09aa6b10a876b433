#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "geocluster/plugin/input/map_grid.hpp"
#include "geocluster/plugin/output/tile_assembler.hpp"

namespace geocluster {

/// Writes a tiled, compressed GeoTIFF on the map's grid. Messages call it by its `name`.
class TiledRaster {
 public:
  static constexpr Size kTile{256, 256};

  /// With one band, whose nodata is 0 or, for floating-point values, NaN.
  TiledRaster(const std::filesystem::path& file, const std::string& name, const MapGrid& grid,
              SampleType type, const char* description, Notes& notes);
  /// With a band of 0 and 1 for each of `flags`. A pixel is given as one bit for each, in whole
  /// bytes, and is nodata (255) if none is set.
  TiledRaster(const std::filesystem::path& file, const std::string& name, const MapGrid& grid,
              const std::vector<std::string>& flags, Notes& notes);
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
  void create(const std::filesystem::path& file, const MapGrid& grid, SampleType type,
              const std::vector<std::string>& descriptions, double nodata,
              std::vector<std::string> options);
  void write_flags(int column, int row, std::span<const std::byte> pixels);

  std::string failure_;
  Notes& notes_;
  Dataset dataset_;
  TileAssembler assembler_;
};

}  // namespace geocluster
