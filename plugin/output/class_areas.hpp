#pragma once

#include <gdal_priv.h>
#include <tbb/enumerable_thread_specific.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "geocluster/core/sample_store.hpp"

namespace geocluster {

/// The area of each cluster: on the map plane for a projected raster, and on the ellipsoid for one
/// in longitude and latitude.
class ClassAreas {
 public:
  ClassAreas(GDALDataset& raster, std::size_t clusters);

  /// Thread-safe.
  void add(const LabeledBlock& block);

  /// Of a cluster with `count` pixels. Empty if the raster has no CRS or no geotransform.
  std::optional<double> square_meters(std::size_t cluster, std::uint64_t count) const;

 private:
  /// A grid in longitude and latitude.
  struct Graticule {
    std::array<double, 6> radians;  ///< The geotransform.
    double semi_major;
    double eccentricity;

    double pixel_area(std::uint64_t column, std::uint64_t row) const;
  };

  std::uint64_t width_;
  std::optional<double> plane_pixel_area_;
  std::optional<Graticule> graticule_;
  /// Areas are summed as whole multiples of this, so that their order cannot matter.
  double quantum_ = 0;
  tbb::enumerable_thread_specific<std::vector<std::uint64_t>> quanta_;
};

}  // namespace geocluster
