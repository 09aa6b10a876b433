#pragma once

#include <cstdint>

#include "geocluster/plugin/input/layer_reader.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"

namespace geocluster {

/// The pixels that are left out, each under the first cause that holds.
struct DroppedPixels {
  std::uint64_t mask = 0;
  std::uint64_t nodata = 0;
  std::uint64_t fill = 0;
  std::uint64_t clouds = 0;
  /// Pixels that are nodata in only some bands, whether the rule drops or keeps them.
  std::uint64_t partial = 0;

  DroppedPixels& operator+=(const DroppedPixels& other);
};

/// Keeps the valid ones among the `samples` of a window, and counts the others in `dropped`.
SampleBlock keep_valid(SampleBuffer samples, const Findings& findings, const Window& window,
                       const RasterLayout& layout, DroppedPixels& dropped);

}  // namespace geocluster
