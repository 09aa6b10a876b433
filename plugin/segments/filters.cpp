#include "geocluster/plugin/segments/filters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <utility>

namespace geocluster {
namespace {

/// A window of an image with a margin, and the squares around the window's pixels. All matrices
/// that it gives are float64, and of the window's size.
class Neighborhood {
 public:
  Neighborhood(const Image& image, const Window& window, int size)
      : size_(size),
        patch_(image.read(overlap({window.x - size / 2,
                                   window.y - size / 2,
                                   {window.size.width + size - 1, window.size.height + size - 1}},
                                  {0, 0, image.layout().size()}))),
        inner_(window.x - patch_.window.x, window.y - patch_.window.y, window.size.width,
               window.size.height),
        valid_(whole(patch_.valid.data())),
        counts_(cv::max(sums(valid_), 1.0)) {}

  struct Band {
    cv::Mat own;
    cv::Mat mean;
    cv::Mat variance;
  };

  Band band(std::size_t index) const {
    const SampleView& view = patch_.values.view();
    const cv::Mat values =
        with_type(view.type, [&]<typename T>() { return whole(view.band<T>(index)); });
    const cv::Mat mean = sums(values) / counts_;
    const cv::Mat variance = sums(values.mul(values)) / counts_ - mean.mul(mean);
    return {values(inner_), mean, cv::max(variance, 0.0)};
  }

  /// With room for the bands of `layout`.
  Patch blank(const Window& window, const RasterLayout& layout) const {
    Patch patch{window, {layout.type, layout.bands.size(), window.size.pixels()}, {}};
    valid_(inner_).convertTo(cv::Mat(inner_.size(), CV_8U, resized(patch.valid)), CV_8U);
    return patch;
  }

  void store(const cv::Mat& values, std::size_t band, Patch& patch) const {
    with_type(patch.values.view().type, [&]<typename T>() {
      const cv::Mat_<T> target(inner_.height, inner_.width, patch.values.band<T>(band));
      cv::Mat(values.mul(valid_(inner_))).convertTo(target, target.type());
    });
  }

 private:
  template <typename T>
  cv::Mat whole(const T* values) const {
    cv::Mat wide;
    cv::Mat_<T>(patch_.window.size.height, patch_.window.size.width, const_cast<T*>(values))
        .convertTo(wide, CV_64F);
    return wide;
  }

  std::uint8_t* resized(std::vector<std::uint8_t>& flags) const {
    flags.resize(static_cast<std::size_t>(inner_.area()));
    return flags.data();
  }

  cv::Mat sums(const cv::Mat& values) const {
    cv::Mat all;
    cv::boxFilter(values, all, CV_64F, {size_, size_}, {-1, -1}, false, cv::BORDER_CONSTANT);
    return all(inner_);
  }

  int size_;
  Patch patch_;
  cv::Rect inner_;
  cv::Mat valid_;
  cv::Mat counts_;
};

}  // namespace

RasterLayout with_fractions(RasterLayout layout) {
  if (holds_integers(layout.type)) layout.type = SampleType::kFloat32;
  return layout;
}

RasterLayout with_texture(RasterLayout layout) {
  for (FeatureBand band : std::vector(layout.bands)) {
    band.name =
        "texture of " + (band.name.empty() ? fmt::format("band {}", band.number) : band.name);
    band.number += static_cast<int>(layout.input_bands);
    band.role.clear();
    band.units = {std::abs(band.units.scale), 0};
    layout.bands.push_back(std::move(band));
  }
  layout.input_bands *= 2;
  return with_fractions(std::move(layout));
}

Patch TexturedImage::read(const Window& window) const {
  const Neighborhood around(image_, window, size_);
  Patch patch = around.blank(window, layout_);
  const std::size_t bands = image_.layout().bands.size();
  for (std::size_t b = 0; b < bands; ++b) {
    Neighborhood::Band band = around.band(b);
    cv::sqrt(band.variance, band.variance);
    around.store(band.own, b, patch);
    around.store(band.variance, bands + b, patch);
  }
  return patch;
}

SmoothedImage::SmoothedImage(const Image& image, int size, std::vector<FeatureScale> scales)
    : image_(image),
      size_(size),
      scales_(std::move(scales)),
      layout_(with_fractions(image.layout())) {}

Patch SmoothedImage::read(const Window& window) const {
  const Neighborhood around(image_, window, size_);
  cv::Mat variance = cv::Mat::zeros(window.size.height, window.size.width, CV_64F);
  for (std::size_t b = 0; b < scales_.size(); ++b) {
    variance += cv::Mat(around.band(b).variance * (scales_[b].factor * scales_[b].factor));
  }
  const cv::Mat smoothing = 1 / cv::max(variance, 1.0);
  Patch patch = around.blank(window, layout_);
  for (std::size_t b = 0; b < scales_.size(); ++b) {
    const Neighborhood::Band band = around.band(b);
    around.store(band.own + smoothing.mul(band.mean - band.own), b, patch);
  }
  return patch;
}

}  // namespace geocluster
