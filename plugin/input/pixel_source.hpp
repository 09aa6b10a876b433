#pragma once

#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/input/validity.hpp"

namespace geocluster {

struct RasterBlock {
  SampleBlock valid;
  DroppedPixels dropped;
};

/// The valid pixels of a raster, one window of its layout at a time, from any thread.
class PixelSource : public SampleSource {
 public:
  virtual const RasterLayout& layout() const = 0;
  virtual RasterBlock read_block(std::size_t block) const = 0;
  /// Frees what reading holds. Later reads still work. Not thread-safe.
  virtual void close_files() const = 0;

  std::size_t block_count() const final { return layout().tiling.count(); }
  SampleBlock read(std::size_t block) const final { return read_block(block).valid; }
};

}  // namespace geocluster
