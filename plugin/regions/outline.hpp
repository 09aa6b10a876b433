#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/plugin/regions/region.hpp"

namespace geocluster {

/// A polygon's rings: its shell, and then its holes. The shell runs counter-clockwise as the raster
/// is shown, and the holes clockwise. No ring repeats its first point or touches itself.
struct Outline {
  std::vector<Corner> points;
  std::vector<std::uint32_t> ring_ends;  ///< Positions in `points`.
};

/// Traces regions, and keeps its buffers between them.
class Tracer {
 public:
  /// Through the region's vertices if it has any, and otherwise through every corner that it turns
  /// at. It sorts the region. The result holds until the next call.
  const Outline& trace(Region& region);

 private:
  /// Of the two sides of span i, the left is 2i and is walked down, and the right is 2i + 1 and is
  /// walked up.
  using Side = std::uint32_t;

  int column(Side side) const {
    return side % 2 == 0 ? spans_[side / 2].begin : spans_[side / 2].end;
  }
  /// Links the sides that end on the line between two rows: those from `upper` to `lower`, and
  /// those from there to `end`.
  void link(Side upper, Side lower, Side end);
  void add_stretch(int y, int from, int to, std::span<const Corner> vertices);

  std::span<const Span> spans_;
  std::vector<Side> next_;
  Outline outline_;
};

}  // namespace geocluster
