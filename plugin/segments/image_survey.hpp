#pragma once

#include <vector>

#include "geocluster/core/progress.hpp"
#include "geocluster/core/scaling.hpp"
#include "geocluster/plugin/input/image.hpp"

namespace geocluster {

/// The blocks in which an image is segmented. They depend on its size and number of bands alone.
Tiling segment_blocks(const RasterLayout& image);
/// For callers that go through the blocks in order.
Patch read_block(const Image& image, const Tiling& blocks, std::size_t index);

/// Turns a band's stored values into those that are compared.
struct FeatureScale {
  double origin = 0;
  double factor = 1;

  float operator()(double stored) const { return static_cast<float>((stored - origin) * factor); }
};

/// What segmenting needs to know of an image before it starts.
struct ImageSurvey {
  ImageSurvey(const Image& image, const Progress& progress);

  /// The bands' weights apply, and the `deviations` of choose_deviations(). They make the mean
  /// squared distance between neighbouring pixels 1, so that costs have no unit.
  std::vector<FeatureScale> scales(const RasterLayout& image,
                                   const std::vector<double>& deviations) const;

  Statistics statistics;
  std::vector<double> roughness;  ///< The mean squared difference of neighbours, in each band.
};

}  // namespace geocluster
