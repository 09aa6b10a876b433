#pragma once

#include <gdal.h>

#include <cstddef>
#include <vector>

#include "geocluster/gdal_driver/classification.hpp"

namespace geocluster::driver {

/// Where GDAL wants pixels.
struct Buffer {
  std::byte* first = nullptr;
  GDALDataType type = GDT_Byte;
  GSpacing pixel_step = 0;
  GSpacing row_step = 0;
};

/// The map's pixels under the centres of those of a raster that is no larger.
class Sampling {
 public:
  /// For that `part` of a raster of that `size`.
  Sampling(Classification& map, Size size, const Window& part);

  /// Labels only the windows that hold any of them.
  void copy_to(const Buffer& buffer) const;
  /// Labels those now, if all of them can be kept.
  void label_ahead() const;

 private:
  Classification& map_;
  std::vector<int> columns_;
  std::vector<int> rows_;
  std::vector<std::size_t> windows_;
};

}  // namespace geocluster::driver
