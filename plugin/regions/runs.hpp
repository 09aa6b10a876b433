#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "geocluster/plugin/output/map_legend.hpp"

namespace geocluster {

inline constexpr MapValue kNoValue = std::numeric_limits<MapValue>::min();

/// The pixels of a row from `begin` up to `end`, which have one value.
struct Run {
  MapValue value = kNoValue;
  int begin = 0;
  int end = 0;

  int length() const { return end - begin; }
};

/// Whole rows of a map. Runs cover every pixel, nodata too.
struct Runs {
  int top = 0;
  std::vector<Run> all{};
  std::vector<std::uint32_t> row_starts{0};  ///< Positions in `all`, and then its size.

  int rows() const { return static_cast<int>(row_starts.size()) - 1; }
  int width() const { return all.back().end; }
  /// These count rows from `top`.
  std::uint32_t start(int row) const { return row_starts[static_cast<std::size_t>(row)]; }
  std::span<const Run> row(int row) const {
    return std::span(all).subspan(start(row), start(row + 1) - start(row));
  }

  /// Continues the last row up to `end`.
  void extend(MapValue value, int end) {
    const bool has_begun = all.size() > row_starts.back();
    if (has_begun && all.back().value == value) {
      all.back().end = end;
    } else {
      all.push_back({value, has_begun ? all.back().end : 0, end});
    }
  }
  void end_row() { row_starts.push_back(static_cast<std::uint32_t>(all.size())); }

  void append(const Runs& below);
  /// Cuts off the first `count` rows, and returns them.
  Runs take_rows(int count);
};

/// Calls `visit(i, j)`, from right to left, for the positions in two rows of each two runs that
/// have a column in common.
template <typename Visit>
void for_each_overlap(std::span<const Run> a, std::span<const Run> b, const Visit& visit) {
  auto i = static_cast<std::uint32_t>(a.size() - 1);
  auto j = static_cast<std::uint32_t>(b.size() - 1);
  for (visit(i, j); (i | j) != 0; visit(i, j)) {
    const int lead = a[i].begin - b[j].begin;
    i -= lead >= 0 ? 1 : 0;
    j -= lead <= 0 ? 1 : 0;
  }
}

/// The number of columns that two runs have in common.
inline int shared_length(const Run& a, const Run& b) {
  return std::min(a.end, b.end) - std::max(a.begin, b.begin);
}

/// Runs of one value that are connected through the sides of their pixels, nodata too. They are
/// numbered in the order of their first pixels.
struct Clumps {
  /// Within the first `rows`.
  Clumps(const Runs& runs, int rows);

  std::vector<std::uint32_t> of_run;
  std::uint32_t count = 0;
};

}  // namespace geocluster
