#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "geocluster/plugin/output/map_legend.hpp"

namespace geocluster {

/// Where pixels meet: the upper left corner of the pixel in that row and column.
struct Corner {
  int y = 0;
  int x = 0;

  auto operator<=>(const Corner&) const = default;
};

/// The pixels of row `y` from `begin` up to `end`.
struct Span {
  int y = 0;
  int begin = 0;
  int end = 0;

  auto operator<=>(const Span&) const = default;
};

/// What can be added up over the parts of a region or a class.
struct Measures {
  std::uint64_t pixels = 0;
  std::uint64_t quanta = 0;       ///< See PixelAreas.
  std::vector<double> moments{};  ///< See Moments. Empty without an image.

  Measures& operator+=(const Measures& other);
};

/// Pixels of one value that are connected through their sides.
struct Region {
  MapValue value = 0;
  Measures measures;
  std::vector<Span> spans;       ///< If its outline is wanted. In any order, like the vertices.
  std::vector<Corner> vertices;  ///< If its outline is simplified, the corners that stay.
};

}  // namespace geocluster
