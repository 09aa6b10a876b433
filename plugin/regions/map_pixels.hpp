#pragma once

#include <cstddef>

#include "geocluster/plugin/input/image.hpp"
#include "geocluster/plugin/input/raster_source.hpp"
#include "geocluster/plugin/input/reading_memory.hpp"

namespace geocluster {

/// The cache with which work in strips decodes each block once: a row of blocks, and each thread's
/// strip.
MemoryNeed strip_cache_need(const RasterLayout& layout);

/// A map, open for the current arena's threads to read in strips.
class MapPixels {
 public:
  /// `layout` must outlive it.
  explicit MapPixels(const RasterLayout& layout);

  static MemoryNeed need(const RasterLayout& layout);
  /// Of a map that a TiledRaster is yet to write.
  static MemoryNeed need(Size size, SampleType type);

  const Image& image() const { return image_; }

 private:
  RasterSource source_;
  CachedImage image_;
};

}  // namespace geocluster
