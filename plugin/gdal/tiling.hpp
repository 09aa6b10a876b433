#pragma once

#include <gdal_priv.h>

#include <cstdint>
#include <vector>

namespace geocluster {

/// Enough to make a request to GDAL worth its cost, and few enough to stay in the cache.
inline constexpr std::uint64_t kWindowPixels = std::uint64_t{1} << 18;

struct Size {
  int width = 0;
  int height = 0;

  std::uint64_t pixels() const {
    return static_cast<std::uint64_t>(width) * static_cast<std::uint64_t>(height);
  }
};

struct Window {
  int x = 0;
  int y = 0;
  Size size;
};

/// A raster cut into equal windows, row by row. Those at the far edges are clipped.
struct Tiling {
  Size raster;
  Size tile;

  /// Windows made of whole blocks, as square as may be, of up to `pixels` unless a block is larger.
  static Tiling of_blocks(Size raster, Size block, std::uint64_t pixels);

  std::size_t columns() const;
  std::size_t count() const;
  Window operator[](std::size_t index) const;
};

Size size_of(GDALDataset& dataset);
Size block_of(GDALRasterBand& band);

/// Drops the cached blocks of a raster. Flushing the dataset would also rewind a JPEG's decoder.
void flush_blocks(GDALDataset& dataset);

/// Reads one band, converted to float64. Throws Error.
std::vector<double> read_window(GDALRasterBand& band, const Window& window);

}  // namespace geocluster
