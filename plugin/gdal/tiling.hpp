#pragma once

#include <gdal_priv.h>

#include <cstdint>
#include <vector>

#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {

/// Enough to make a request to GDAL worth its cost, and few enough to stay in the cache.
inline constexpr std::uint64_t kWindowPixels = std::uint64_t{1} << 18;

/// Of a map, in pixels. Sums of two still fit an int.
inline constexpr int kLongestSide = 1 << 29;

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

/// It has no pixels if the two do not meet.
Window overlap(const Window& a, const Window& b);

/// A raster cut into equal windows, row by row. Those at the edges are clipped.
struct Tiling {
  Size raster;
  Size tile;
  Size lead{};  ///< How far the first window starts before the raster.

  /// Windows made of whole blocks, as square as may be, of up to `pixels` unless a block is larger.
  static Tiling of_blocks(Size raster, Size block, std::uint64_t pixels, Size lead = {});

  std::size_t columns() const;
  std::size_t count() const;
  Window operator[](std::size_t index) const;
  /// The indices of the windows that `part` of the raster meets.
  std::vector<std::size_t> covering(const Window& part) const;
};

Size size_of(GDALDataset& dataset);
Size block_of(GDALRasterBand& band);

/// Drops the cached blocks of a raster. Flushing the dataset would also rewind a JPEG's decoder.
void flush_blocks(GDALDataset& dataset);

/// Reads one band as bytes, uint16, float, double or complex double.
template <typename T>
std::vector<T> read_window(GDALRasterBand& band, const Window& window, const GdalErrors& errors);

/// Reads it as float64, and drops the cached blocks. Throws Error.
std::vector<double> read_window(GDALRasterBand& band, const Window& window);

}  // namespace geocluster
