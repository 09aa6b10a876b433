#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <cstdint>

#include "geocluster/core/samples.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"

namespace geocluster {

struct RasterBlock {
  SampleBlock valid;
  std::uint64_t fill_pixels = 0;
};

/// A raster's valid pixels, one window at a time. Each thread reads through its own handle.
class RasterSource final : public SampleSource {
 public:
  RasterSource(RasterLayout layout, Tiling tiling);

  const RasterLayout& layout() const { return layout_; }

  std::size_t block_count() const override { return tiling_.count(); }
  SampleBlock read(std::size_t block) const override { return read_block(block).valid; }
  RasterBlock read_block(std::size_t block) const;

  /// Frees each thread's decoding buffers. Later reads open the raster again. Not thread-safe.
  void close_files() const { handles_.clear(); }

 private:
  RasterLayout layout_;
  Tiling tiling_;
  mutable tbb::enumerable_thread_specific<Dataset> handles_;
};

}  // namespace geocluster
