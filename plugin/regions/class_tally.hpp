#pragma once

#include <cstdint>
#include <unordered_map>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/gdal/pixel_areas.hpp"
#include "geocluster/plugin/input/image.hpp"
#include "geocluster/plugin/regions/runs.hpp"

namespace geocluster {

/// The pixels and area of each class of a map, unless it has more than kMaxListedClasses.
class ClassTally {
 public:
  explicit ClassTally(const Grid& grid) : areas_(grid), low_(kLowValues) {}

  void add(const Runs& runs);
  /// Gives each class its count and area, and lists those that were missing. With too many, it
  /// leaves none listed.
  void fill_in(MapLegend& legend) const;

 private:
  static constexpr std::size_t kLowValues = 1024;

  struct Size {
    std::uint64_t pixels = 0;
    std::uint64_t quanta = 0;
  };

  PixelAreas areas_;
  std::vector<Size> low_;  ///< By value, which is quicker.
  std::unordered_map<MapValue, Size> others_;
};

void count_classes(const Image& map, MapLegend& legend, const Progress& progress);

}  // namespace geocluster
