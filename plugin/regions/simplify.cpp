#include "geocluster/plugin/regions/simplify.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

namespace geocluster {
namespace {

// What is known of a corner. The first four bits say in which directions a border leaves it.
constexpr unsigned kRight = 1;
constexpr unsigned kDown = 2;
constexpr unsigned kLeft = 4;
constexpr unsigned kUp = 8;
constexpr unsigned kBorders = 15;
constexpr unsigned kNode = 16;  // Arcs end here.
constexpr unsigned kKept = 32;
constexpr unsigned kBend = 64;  // A node, or a turn.
constexpr unsigned kOwn = 128;  // On the path that is being tried.

using Path = std::span<const Corner>;

std::int64_t cross(Corner origin, Corner a, Corner b) {
  return std::int64_t{a.x - origin.x} * (b.y - origin.y) -
         std::int64_t{a.y - origin.y} * (b.x - origin.x);
}

/// Squared, from the segment between `a` and `b`.
double distance(Corner point, Corner a, Corner b) {
  const auto dot = [](Corner origin, Corner p, Corner q) {
    return 1.0 * (p.x - origin.x) * (q.x - origin.x) + 1.0 * (p.y - origin.y) * (q.y - origin.y);
  };
  if (dot(a, b, point) <= 0) return dot(a, point, point);
  if (dot(b, a, point) <= 0) return dot(b, point, point);
  const auto twice_area = static_cast<double>(cross(a, b, point));
  return twice_area * twice_area / dot(a, b, b);
}

/// Whether a corner that is not on `path` lies on its chord, or between the two.
bool is_swept(Corner point, Path path) {
  if (distance(point, path.front(), path.back()) == 0) return true;
  bool inside = false;
  Corner from = path.back();
  for (const Corner to : path) {
    if ((from.y > point.y) != (to.y > point.y)) {
      inside = inside != ((cross(from, to, point) > 0) == (to.y > from.y));
    }
    from = to;
  }
  return inside;
}

/// The corners of a strip, and the borders between them.
class Lattice {
 public:
  Lattice(const Runs& around, const Window& strip)
      : top_(strip.y),
        bottom_(strip.y + strip.size.height),
        width_(strip.size.width),
        flags_(Size{width_ + 1, strip.size.height + 1}.pixels()) {
    const std::array<Run, 1> outside{{{kNoValue, 0, width_}}};
    const auto row = [&](int y) -> std::span<const Run> {
      const int own = y - around.top;
      return own >= 0 && own < around.rows() ? around.row(own) : outside;
    };
    for (int y = top_; y <= bottom_; ++y) {
      mark_sides(row(y - 1), y, kUp);
      mark_sides(row(y), y, kDown);
      mark_line(row(y - 1), row(y), y);
      mark_bends(y);
    }
  }

  std::uint8_t& operator[](Corner corner) {
    return flags_[Size{width_ + 1, corner.y - top_}.pixels() + static_cast<std::size_t>(corner.x)];
  }
  bool is_limit(int y) const { return y == top_ || y == bottom_; }

  template <typename Visit>
  void for_each_with(unsigned bits, const Visit& visit) {
    for (int y = top_; y <= bottom_; ++y) {
      for (int x = 0; x <= width_; ++x) {
        if (((*this)[{y, x}] & bits) != 0) visit(Corner{y, x});
      }
    }
  }

  /// Follows a border from `corner` to the next node, and erases it. Gives its ends and turns.
  void follow(Corner corner, std::vector<Corner>& arc) {
    arc.assign(1, corner);
    do {
      const unsigned heading = 1U << std::countr_zero((*this)[corner]);
      clear(corner, heading);
      corner.x += (heading == kRight ? 1 : 0) - (heading == kLeft ? 1 : 0);
      corner.y += (heading == kDown ? 1 : 0) - (heading == kUp ? 1 : 0);
      clear(corner, (heading << 2 | heading >> 2) & kBorders);
      if (((*this)[corner] & kBend) != 0) arc.push_back(corner);
    } while (((*this)[corner] & kNode) == 0);
  }

  void set(Corner corner, unsigned bits) { (*this)[corner] |= static_cast<std::uint8_t>(bits); }
  void clear(Corner corner, unsigned bits) { (*this)[corner] &= static_cast<std::uint8_t>(~bits); }

 private:
  void mark_sides(std::span<const Run> row, int y, unsigned direction) {
    for (const Run& run : row) {
      if (run.value == kNoValue) continue;
      set({y, run.begin}, direction);
      set({y, run.end}, direction);
    }
  }

  void mark_line(std::span<const Run> above, std::span<const Run> below, int y) {
    for_each_overlap(above, below, [&](std::uint32_t i, std::uint32_t j) {
      if (above[i].value == below[j].value) return;
      const int end = std::min(above[i].end, below[j].end);
      for (int x = std::max(above[i].begin, below[j].begin); x < end; ++x) {
        set({y, x}, kRight);
        set({y, x + 1}, kLeft);
      }
    });
  }

  /// Borders are pinned where they meet the strip's limits, as they are in the next strip.
  void mark_bends(int y) {
    for (int x = 0; x <= width_; ++x) {
      const unsigned borders = (*this)[{y, x}];
      if (borders == 0 || borders == (kLeft | kRight)) continue;
      if (is_limit(y) || std::popcount(borders) > 2) set({y, x}, kNode | kKept | kBend);
      if (borders != (kUp | kDown)) set({y, x}, kBend);
      clear({y, x}, (y == top_ ? kUp : 0) | (y == bottom_ ? kDown : 0));
    }
  }

  int top_;
  int bottom_;
  int width_;
  std::vector<std::uint8_t> flags_;
};

/// Since no chord passes over a bend of another path, no two chords cross: two closed curves cross
/// an even number of times, and the paths themselves do not. That leaves only chords with the same
/// two ends to be ruled out.
class Simplifier {
 public:
  Simplifier(Lattice& lattice, double tolerance) : lattice_(lattice), tolerance_(tolerance) {}

  void add(Path arc) {
    if (arc.size() == 2) return;
    // A loop keeps at least four corners.
    std::vector<std::pair<Path, int>> pending{{arc, arc.front() == arc.back() ? 2 : 0}};
    while (!pending.empty()) {
      const auto [path, forced] = pending.back();
      pending.pop_back();
      if (path.size() == 2) continue;
      const auto away = [&](Corner point) { return distance(point, path.front(), path.back()); };
      const auto farthest = std::ranges::max_element(path.begin() + 1, path.end() - 1, {}, away);
      if (forced <= 0 && away(*farthest) <= tolerance_ * tolerance_ &&
          can_cut(path, std::sqrt(away(*farthest)))) {
        continue;
      }
      lattice_.set(*farthest, kKept);
      pending.emplace_back(Path(path.begin(), farthest + 1), forced - 1);
      pending.emplace_back(Path(farthest, path.end()), forced - 1);
    }
  }

  /// Returns false if the two are joined by a straight line already.
  bool join(Corner a, Corner b) { return chords_.insert(std::minmax(a, b)).second; }

 private:
  bool can_cut(Path path, double reach) {
    const Corner a = path.front();
    const Corner b = path.back();
    // The next strip may have a line there.
    if (a.y == b.y && lattice_.is_limit(a.y)) return false;
    for (const Corner own : path) lattice_.set(own, kOwn);
    const bool is_clear = !sweeps_a_bend(path, reach);
    for (const Corner own : path) lattice_.clear(own, kOwn);
    return is_clear && ((lattice_[a] & lattice_[b] & kNode) == 0 || join(a, b));
  }

  /// What it sweeps lies within `reach` of the chord.
  bool sweeps_a_bend(Path path, double reach) {
    const Corner a = path.front();
    const Corner b = path.back();
    const auto [highest, lowest] = std::ranges::minmax(path, {}, &Corner::y);
    const auto [leftmost, rightmost] = std::ranges::minmax(path, {}, &Corner::x);
    for (int y = highest.y; y <= lowest.y; ++y) {
      double left = leftmost.x;
      double right = rightmost.x;
      if (a.y != b.y) {
        const double slope = 1.0 * (b.x - a.x) / (b.y - a.y);
        const double margin = reach * std::sqrt(1 + slope * slope) + 0.5;
        left = std::max(left, a.x + slope * (y - a.y) - margin);
        right = std::min(right, a.x + slope * (y - a.y) + margin);
      }
      for (auto x = static_cast<int>(left); x <= right; ++x) {
        if ((lattice_[{y, x}] & (kBend | kOwn)) == kBend && is_swept({y, x}, path)) return true;
      }
    }
    return false;
  }

  Lattice& lattice_;
  double tolerance_;
  std::set<std::pair<Corner, Corner>> chords_;  ///< Between nodes.
};

}  // namespace

std::vector<Corner> simplify_borders(const Runs& around, const Window& strip, double tolerance) {
  Lattice lattice(around, strip);
  Simplifier simplifier(lattice, tolerance);
  std::vector<Corner> bent;
  std::vector<std::size_t> ends;
  std::vector<Corner> arc;
  const auto follow_all = [&](Corner node) {
    while ((lattice[node] & kBorders) != 0) {
      lattice.set(node, kNode | kKept);
      lattice.follow(node, arc);
      // Straight arcs cannot give way, so they claim their ends first.
      if (arc.size() == 2) {
        simplifier.join(arc.front(), arc.back());
      } else {
        bent.insert(bent.end(), arc.begin(), arc.end());
        ends.push_back(bent.size());
      }
    }
  };
  lattice.for_each_with(kNode, follow_all);
  // What is left are loops, which start at their first corners.
  lattice.for_each_with(kBorders, follow_all);

  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    simplifier.add(Path(bent).subspan(begin, end - begin));
    begin = end;
  }
  std::vector<Corner> kept;
  lattice.for_each_with(kKept, [&](Corner corner) { kept.push_back(corner); });
  return kept;
}

}  // namespace geocluster
