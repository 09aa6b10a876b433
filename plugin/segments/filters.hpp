#pragma once

// Both look at the valid pixels in a square of `size` around each pixel. The image that they are
// given must outlive them.

#include <vector>

#include "geocluster/plugin/segments/image_survey.hpp"

namespace geocluster {

/// The layout of an image's bands, followed by the texture of each.
RasterLayout with_texture(RasterLayout layout);

/// Adds each band's standard deviation within the square.
class TexturedImage final : public Image {
 public:
  TexturedImage(const Image& image, int size)
      : image_(image), size_(size), layout_(with_texture(image.layout())) {}

  const RasterLayout& layout() const override { return layout_; }
  Patch read(const Window& window) const override;
  void prefetch(const Window& window) const override { image_.prefetch(window); }

 private:
  const Image& image_;
  int size_;
  RasterLayout layout_;
};

/// Lee's filter: a pixel becomes the square's mean where that varies no more than neighbours
/// usually do, and stays more itself the more it varies, as at an edge. All bands decide together.
class SmoothedImage final : public Image {
 public:
  SmoothedImage(const Image& image, int size, std::vector<FeatureScale> scales);

  const RasterLayout& layout() const override { return layout_; }
  Patch read(const Window& window) const override;
  void prefetch(const Window& window) const override { image_.prefetch(window); }

 private:
  const Image& image_;
  int size_;
  std::vector<FeatureScale> scales_;
  RasterLayout layout_;
};

/// The same with a type that holds means of its values.
RasterLayout with_fractions(RasterLayout layout);

}  // namespace geocluster
