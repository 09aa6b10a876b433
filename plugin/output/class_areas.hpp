#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "geocluster/core/sample_store.hpp"
#include "geocluster/plugin/gdal/pixel_areas.hpp"

namespace geocluster {

/// The area of each cluster.
class ClassAreas {
 public:
  ClassAreas(const Grid& grid, std::size_t clusters);

  /// Thread-safe.
  void add(const LabeledBlock& block);

  /// Of a cluster with `count` pixels. Empty if the raster has no CRS or no geotransform.
  std::optional<double> square_meters(std::size_t cluster, std::uint64_t count) const;

 private:
  PixelAreas areas_;
  std::uint64_t width_;
  tbb::enumerable_thread_specific<std::vector<std::uint64_t>> quanta_;
};

}  // namespace geocluster
