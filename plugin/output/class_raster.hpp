#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/output/legend.hpp"
#include "geocluster/plugin/output/tile_assembler.hpp"

namespace geocluster {

/// The narrowest type for ids up to `classes`.
SampleType class_type(std::size_t classes);

/// Writes class ids as a tiled, compressed GeoTIFF on the grid of another raster.
class ClassRaster {
 public:
  static constexpr Size kTile{256, 256};

  /// Messages call it `name`.
  ClassRaster(const std::filesystem::path& file, const std::string& name, GDALDataset& grid,
              const Legend& legend, Notes& notes);
  ClassRaster(const ClassRaster&) = delete;
  ClassRaster& operator=(const ClassRaster&) = delete;
  ~ClassRaster();

  /// `pixels` are of class_type(). From any thread, but one at a time.
  void write(const Window& window, std::span<const std::byte> pixels);

  /// Adds the names and the attribute table. Throws unless everything reached the disk.
  void close(const Legend& legend, const std::vector<int>& band_numbers);

 private:
  void write_tile(int column, int row, std::span<std::byte> pixels);

  std::string failure_;
  Notes& notes_;
  Dataset dataset_;
  TileAssembler assembler_;
};

}  // namespace geocluster
