#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <utility>
#include <vector>

#include "geocluster/plugin/input/pixel_source.hpp"
#include "geocluster/plugin/input/shared_cache.hpp"

namespace geocluster {

/// The valid pixels of a stack of rasters, one window of the map at a time. Each thread reads
/// through its own handles.
class RasterSource final : public PixelSource {
 public:
  /// `layout` must outlive it. `cache_bytes` is for the chunks that windows share.
  explicit RasterSource(const RasterLayout& layout, std::size_t cache_bytes = 0)
      : layout_(layout), cache_(cache_bytes) {}

  const RasterLayout& layout() const override { return layout_; }
  RasterBlock read_block(std::size_t block) const override;
  void close_files() const override;

 private:
  class Assembly;

  Piece read_piece(std::size_t layer, const Window& window) const;

  const RasterLayout& layout_;
  mutable SharedCache<std::pair<std::size_t, std::size_t>, Piece> cache_;  ///< By layer and chunk.
  mutable tbb::enumerable_thread_specific<std::vector<Dataset>> handles_;
};

}  // namespace geocluster
