#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geocluster/plugin/input/map_grid.hpp"
#include "geocluster/plugin/output/map_legend.hpp"
#include "geocluster/plugin/output/tile_assembler.hpp"

namespace geocluster {

/// Where to write a GeoTIFF, and what messages call it.
struct RasterTarget {
  std::filesystem::path file;
  std::string name;
};

struct BandFormat {
  GDALDataType type = GDT_Byte;
  std::optional<double> nodata{};
  std::string description{};
};

/// Writes a tiled, compressed GeoTIFF on the map's grid.
class TiledRaster {
 public:
  static constexpr Size kTile{256, 256};

  static bool can_have_palette(GDALDataType type) { return type == GDT_Byte || type == GDT_UInt16; }

  /// With one band. It has the palette of `legend`, if there is one and the type allows it.
  TiledRaster(const RasterTarget& target, const MapGrid& grid, const BandFormat& format,
              Notes& notes, const MapLegend& legend = {});
  /// With a band of 0 and 1 for each of `flags`. A pixel is given as one bit for each, in whole
  /// bytes, and is nodata (255) if none is set.
  TiledRaster(const RasterTarget& target, const MapGrid& grid,
              const std::vector<std::string>& flags, Notes& notes);
  TiledRaster(const TiledRaster&) = delete;
  TiledRaster& operator=(const TiledRaster&) = delete;
  ~TiledRaster();

  /// From any thread, but one at a time.
  void write(const Window& window, std::span<const std::byte> pixels) {
    assembler_.add(window, pixels);
  }

  /// Adds the classes of `legend`. Throws unless everything reached the disk.
  void close(const MapLegend& legend = {});

 private:
  void create(const std::filesystem::path& file, const MapGrid& grid,
              const std::vector<BandFormat>& bands, std::vector<std::string> options);
  /// Calls `change(band)`, which returns a CPLErr.
  void change_band(const std::function<CPLErr(GDALRasterBand&)>& change);
  void write_flags(int column, int row, std::span<const std::byte> pixels);

  std::string failure_;
  Notes& notes_;
  Dataset dataset_;
  TileAssembler assembler_;
};

}  // namespace geocluster
