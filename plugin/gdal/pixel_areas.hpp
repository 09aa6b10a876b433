#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

/// The areas of a grid's pixels on the ellipsoid, or on the map plane if its projection keeps them
/// to within 1%. They come as whole quanta, so that the order of a sum cannot matter.
class PixelAreas {
 public:
  explicit PixelAreas(const Grid& grid);

  /// False if the grid has no coordinate system or no geotransform.
  bool are_known() const { return quantum_ > 0; }
  /// If so, a pixel is one quantum.
  bool are_equal() const { return !area_at_; }

  /// Of `count` pixels along a row.
  std::uint64_t quanta(int column, int row, int count) const {
    if (are_equal()) return static_cast<std::uint64_t>(count);
    if (rows_.empty()) return measure(column, row, count);
    return static_cast<std::uint64_t>(count) * rows_[static_cast<std::size_t>(row)];
  }
  std::optional<double> square_meters(std::uint64_t quanta) const {
    return are_known() ? std::optional(quantum_ * static_cast<double>(quanta)) : std::nullopt;
  }

 private:
  std::uint64_t measure(int column, int row, int count) const;

  std::function<double(Point)> area_at_;  ///< Of the pixel with that centre, unless all are equal.
  std::vector<std::uint64_t> rows_;       ///< A pixel of each, if they follow the parallels.
  double quantum_ = 0;
};

}  // namespace geocluster
