#pragma once

#include "geocluster/plugin/input/patch.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/input/shared_cache.hpp"

namespace geocluster {

/// A raster of which any window can be read, from any thread. Work that looks at neighbours cuts it
/// into parts of its own, so that the file's blocks cannot affect the result.
class Image {
 public:
  virtual ~Image() = default;

  virtual const RasterLayout& layout() const = 0;
  /// `window` lies within the raster.
  virtual Patch read(const Window& window) const = 0;
  /// Decodes ahead what reading `window` will need, on all threads, if there is room for it.
  virtual void prefetch(const Window& window) const = 0;
};

/// Keeps the blocks of a source that were last used.
class CachedImage final : public Image {
 public:
  /// `source` has a block for each window of `layout`. Both must outlive it.
  CachedImage(const SampleSource& source, const RasterLayout& layout, std::size_t cache_bytes)
      : source_(source), layout_(layout), cache_(cache_bytes) {}

  /// To keep every block that any this many rows meet.
  static std::size_t bytes_for_rows(const RasterLayout& layout, std::size_t rows);
  static std::size_t bytes_of(const RasterLayout& layout, Size size) {
    return size.pixels() * (layout.sample_bytes() + 1);
  }

  const RasterLayout& layout() const override { return layout_; }
  Patch read(const Window& window) const override;
  void prefetch(const Window& window) const override;

 private:
  std::shared_ptr<Shared<Patch>> begin_reading(std::size_t block) const;

  const SampleSource& source_;
  const RasterLayout& layout_;
  mutable SharedCache<std::size_t, Patch> cache_;
};

}  // namespace geocluster
