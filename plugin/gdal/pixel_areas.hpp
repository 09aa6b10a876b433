#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

/// The areas of a grid's pixels: on the map plane if it is projected, and on the ellipsoid if it is
/// in longitude and latitude. They come as whole quanta, so that the order of a sum cannot matter.
class PixelAreas {
 public:
  explicit PixelAreas(const Grid& grid);

  /// False if the grid has no coordinate system or no geotransform.
  bool are_known() const { return quantum_ > 0; }
  /// If so, a pixel is one quantum.
  bool are_equal() const { return rows_.empty() && !rotated_; }

  /// Of `count` pixels along a row.
  std::uint64_t quanta(int column, int row, int count) const {
    if (rotated_) return measure(*rotated_, column, row, count);
    return static_cast<std::uint64_t>(count) *
           (rows_.empty() ? 1 : rows_[static_cast<std::size_t>(row)]);
  }
  std::optional<double> square_meters(std::uint64_t quanta) const {
    return are_known() ? std::optional(quantum_ * static_cast<double>(quanta)) : std::nullopt;
  }

 private:
  /// A grid in longitude and latitude.
  struct Graticule {
    GeoTransform radians;
    double semi_major;
    double eccentricity;

    double pixel_area(int column, int row) const;
  };

  std::uint64_t measure(const Graticule& graticule, int column, int row, int count) const;

  std::vector<std::uint64_t> rows_;  ///< A pixel of each, if they follow the parallels.
  std::optional<Graticule> rotated_;
  double quantum_ = 0;
};

}  // namespace geocluster
