#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <vector>

#include "geocluster/plugin/input/piece_cache.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/input/validity.hpp"

namespace geocluster {

struct RasterBlock {
  SampleBlock valid;
  DroppedPixels dropped;
};

/// The valid pixels of a stack of rasters, one window of the map at a time. Each thread reads
/// through its own handles.
class RasterSource final : public SampleSource {
 public:
  /// `layout` must outlive it. `cache_bytes` is for the chunks that windows share.
  explicit RasterSource(const RasterLayout& layout, std::size_t cache_bytes = 0)
      : layout_(layout), cache_(cache_bytes) {}

  const RasterLayout& layout() const { return layout_; }

  std::size_t block_count() const override { return layout_.tiling.count(); }
  SampleBlock read(std::size_t block) const override { return read_block(block).valid; }
  RasterBlock read_block(std::size_t block) const;

  /// Frees what decoding holds. Later reads open the rasters again. Not thread-safe.
  void close_files() const;

 private:
  class Assembly;

  Piece read_piece(std::size_t layer, const Window& window) const;

  const RasterLayout& layout_;
  mutable PieceCache cache_;
  mutable tbb::enumerable_thread_specific<std::vector<Dataset>> handles_;
};

}  // namespace geocluster
