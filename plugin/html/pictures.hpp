#pragma once

#include <array>
#include <vector>

#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/input/patch.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/output/map_legend.hpp"

namespace geocluster {

/// Small pictures of a map and its image, from the same evenly spaced pixels.
class Pictures {
 public:
  static constexpr int kLongestSide = 800;
  /// Of the values, the colours and the files.
  static constexpr std::size_t kBytes = std::size_t{40} * kLongestSide * kLongestSide;

  /// `layout` is the image's if there is one, and else the map's. It must outlive this.
  Pictures(const RasterLayout& layout, bool has_image);

  /// Two patches of one window. From any thread, each with another window.
  void add(const Patch& map, const Patch& image);
  /// `map` and `image` as data URIs, and the image's `bands`, by their positions.
  Json to_json(const MapLegend& legend) const;

 private:
  const RasterLayout& layout_;
  /// Of the raster, for each of the picture's.
  std::vector<int> columns_;
  std::vector<int> rows_;
  std::vector<std::size_t> bands_;  ///< Red, green and blue, or none.
  /// NaN where a pixel is not valid.
  std::vector<double> classes_;
  std::array<std::vector<float>, 3> channels_;
};

}  // namespace geocluster
