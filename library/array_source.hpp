#pragma once

#include <geocluster/geocluster.hpp>

#include "geocluster/plugin/input/pixel_source.hpp"

namespace geocluster {

/// The samples as a raster of one row. With a `model`, the bands are that model's. Throws Error.
RasterLayout describe_array(const Samples& samples, const std::vector<double>& weights,
                            const Model* model);

/// The finite samples of an array in host or GPU memory.
class ArraySource final : public PixelSource {
 public:
  /// `layout` must outlive it.
  ArraySource(const Samples& samples, const RasterLayout& layout, std::optional<double> nodata);

  const RasterLayout& layout() const override { return layout_; }
  RasterBlock read_block(std::size_t block) const override;
  void close_files() const override {}

 private:
  Samples samples_;
  const RasterLayout& layout_;
  std::optional<double> nodata_;
};

}  // namespace geocluster
