#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/samples.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {

/// Every pixel of a window, row after row. The values of an invalid one are 0.
struct Patch {
  Window window;
  SampleBuffer values;
  std::vector<std::uint8_t> valid;  ///< 1 or 0.

  /// Of a pixel of the raster.
  std::size_t position(int x, int y) const {
    return Size{window.size.width, y - window.y}.pixels() + static_cast<std::size_t>(x - window.x);
  }
};

/// Puts the samples of a `window` of a raster back in their places.
Patch spread(SampleBlock block, const Window& window, int raster_width);
/// The reverse.
SampleBlock valid_samples(Patch patch, int raster_width);

/// Copies the pixels that the two share. They have the same bands and type.
void copy_overlap(const Patch& from, Patch& to);

}  // namespace geocluster
