#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "geocluster/plugin/regions/runs.hpp"

namespace geocluster {

/// The most classes that a reference, or a confusion matrix, may have.
inline constexpr std::size_t kMaxReferenceClasses = 1000;

/// How many pixels or points of a reference meet each class of a map.
struct CrossTable {
  /// By the map's class, and then the reference's.
  std::map<std::pair<MapValue, MapValue>, std::uint64_t> counts;
  /// These are left out.
  std::uint64_t on_nodata = 0;
  std::uint64_t outside = 0;
  std::uint64_t contested = 0;  ///< Pixels in polygons of different classes.

  /// Either may be kNoValue. Throws Error if there are too many pairs of classes.
  void add(MapValue mapped, MapValue reference, std::uint64_t count);
  /// `reference` has some of the rows of `map`.
  void add(const Runs& map, const Runs& reference);
  CrossTable& operator+=(const CrossTable& other);
};

}  // namespace geocluster
