#pragma once

#include "geocluster/plugin/input/pixel_source.hpp"
#include "geocluster/plugin/regions/segment_table.hpp"

namespace geocluster {

/// An image in which each pixel has the mean of its segment. Clustering it clusters the segments,
/// each weighted by its size, with all that any method can do.
class SegmentMeans final : public PixelSource {
 public:
  /// `layout` is with_fractions() of the table's image. All three must outlive it.
  SegmentMeans(const RasterLayout& layout, const Image& segments, const SegmentTable& table)
      : layout_(layout), segments_(segments), table_(table) {}

  const RasterLayout& layout() const override { return layout_; }
  RasterBlock read_block(std::size_t block) const override;
  void close_files() const override {}

 private:
  const RasterLayout& layout_;
  const Image& segments_;
  const SegmentTable& table_;
};

}  // namespace geocluster
