#include "geocluster/plugin/regions/outline.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace geocluster {
namespace {

constexpr std::uint32_t kWalked = UINT32_MAX;

}  // namespace

void Tracer::link(Side upper, Side lower, Side end) {
  // Along the line, the border lies between the first side and the second, the third and the
  // fourth, and so on. Where two pixels of the region meet at a corner only, taking the left side
  // first makes the rings turn around the other two pixels, so that no ring touches itself.
  const Side upper_end = lower;
  const auto take = [&] {
    const auto order = [&](Side side) { return 2 * column(side) + static_cast<int>(side % 2); };
    const bool is_upper = lower == end || (upper < upper_end && order(upper) <= order(lower));
    return is_upper ? upper++ : lower++;
  };
  while (upper < upper_end || lower < end) {
    const Side first = take();
    const Side second = take();
    const bool arrives = (first < upper_end) == (first % 2 == 0);
    next_[arrives ? first : second] = arrives ? second : first;
  }
}

void Tracer::add_stretch(int y, int from, int to, std::span<const Corner> vertices) {
  std::vector<Corner>& points = outline_.points;
  if (vertices.empty()) {
    if (from != to) points.insert(points.end(), {{y, from}, {y, to}});
    return;
  }
  const std::span on_it(std::ranges::lower_bound(vertices, Corner{y, std::min(from, to)}),
                        std::ranges::upper_bound(vertices, Corner{y, std::max(from, to)}));
  if (from <= to) {
    points.insert(points.end(), on_it.begin(), on_it.end());
  } else {
    points.insert(points.end(), on_it.rbegin(), on_it.rend());
  }
}

const Outline& Tracer::trace(Region& region) {
  if (!std::ranges::is_sorted(region.spans)) std::ranges::sort(region.spans);
  std::vector<Corner>& vertices = region.vertices;
  std::ranges::sort(vertices);
  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());

  spans_ = region.spans;
  const auto sides = static_cast<Side>(2 * spans_.size());
  next_.resize(sides);
  for (Side upper = 0, lower = 0; upper < sides;) {
    Side end = lower;
    while (end < sides && spans_[end / 2].y == spans_[lower / 2].y) end += 2;
    link(upper, lower, end);
    upper = std::exchange(lower, end);
  }

  outline_.points.clear();
  outline_.ring_ends.clear();
  for (Side first = 0; first < sides; first += 2) {
    if (next_[first] == kWalked) continue;
    for (Side side = first; next_[side] != kWalked; side = std::exchange(next_[side], kWalked)) {
      const int line = spans_[side / 2].y + (side % 2 == 0 ? 1 : 0);
      add_stretch(line, column(side), column(next_[side]), vertices);
    }
    outline_.ring_ends.push_back(static_cast<std::uint32_t>(outline_.points.size()));
  }
  return outline_;
}

}  // namespace geocluster
