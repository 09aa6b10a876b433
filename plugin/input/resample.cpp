#include "geocluster/plugin/input/resample.hpp"

#include <algorithm>
#include <span>

namespace geocluster {
namespace {

/// As from 20 m to 10 m, which is common enough to be worth vectors.
template <typename T>
void double_up(const T* values, std::size_t count, T* target) {
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) target[2 * i] = target[2 * i + 1] = values[i];
}

/// Where rows and columns run along the map's, a piece fills a rectangle of the window.
class RectangleCopy {
 public:
  RectangleCopy(const Window& piece, const Lookup& lookup)
      : piece_width_(static_cast<std::size_t>(piece.size.width)),
        window_width_(lookup.columns.size()),
        columns_(lookup.columns, piece.x, piece.size.width),
        rows_(lookup.rows, piece.y, piece.size.height) {}

  template <typename T>
  void operator()(const T* piece, T* window) const {
    const std::span<const std::uint32_t> columns = columns_.in_piece;
    T* target = window + rows_.first * window_width_ + columns_.first;
    for (std::size_t y = 0; y < rows_.in_piece.size() && !columns.empty();
         ++y, target += window_width_) {
      const T* row = piece + rows_.in_piece[y] * piece_width_;
      if (y > 0 && rows_.in_piece[y] == rows_.in_piece[y - 1]) {
        std::copy_n(target - window_width_, columns.size(), target);
      } else if (columns_.repeats == 1) {
        std::copy_n(row + columns.front(), columns.size(), target);
      } else if (columns_.repeats == 2) {
        double_up(row + columns.front(), columns.size() / 2, target);
      } else {
        for (std::size_t x = 0; x < columns.size(); ++x) target[x] = row[columns[x]];
      }
    }
  }

 private:
  /// The window's columns, or rows, that fall in the piece.
  struct Stretch {
    Stretch(const std::vector<int>& found, int start, int length) {
      for (std::size_t i = 0; i < found.size(); ++i) {
        if (found[i] < start || found[i] - start >= length) continue;
        if (in_piece.empty()) first = i;
        in_piece.push_back(static_cast<std::uint32_t>(found[i] - start));
      }
      for (const std::size_t times : {1U, 2U}) {
        bool holds = in_piece.size() % times == 0;
        for (std::size_t i = 0; i < in_piece.size(); ++i) {
          holds &= in_piece[i] == in_piece[0] + i / times;
        }
        if (holds) repeats = times;
      }
    }

    std::size_t first = 0;
    std::vector<std::uint32_t> in_piece;
    std::size_t repeats = 0;  ///< 1 or 2 if they are consecutive ones, each taken so often.
  };

  std::size_t piece_width_;
  std::size_t window_width_;
  Stretch columns_;
  Stretch rows_;
};

class ScatteredCopy {
 public:
  ScatteredCopy(const Window& piece, const Lookup& lookup) {
    for (std::size_t i = 0; i < lookup.columns.size(); ++i) {
      const int x = lookup.columns[i] - piece.x;
      const int y = lookup.rows[i] - piece.y;
      if (x < 0 || y < 0 || x >= piece.size.width || y >= piece.size.height) continue;
      moves_.emplace_back(Size{piece.size.width, y}.pixels() + static_cast<std::size_t>(x), i);
    }
  }

  template <typename T>
  void operator()(const T* piece, T* window) const {
    for (const auto& [from, to] : moves_) window[to] = piece[from];
  }

 private:
  std::vector<std::pair<std::size_t, std::size_t>> moves_;
};

}  // namespace

void resample(const Piece& piece, const Lookup& lookup, std::size_t first_band,
              SampleBuffer& samples, Findings& findings) {
  const SampleView& values = piece.values.view();
  const auto copy_all = [&](const auto& copy) {
    copy(piece.findings.data(), findings.data());
    with_type(values.type, [&]<typename T>() {
      for (std::size_t b = 0; b < values.bands; ++b) {
        copy(values.band<T>(b), samples.band<T>(first_band + b));
      }
    });
  };
  if (lookup.per_pixel) {
    copy_all(ScatteredCopy(piece.window, lookup));
  } else {
    copy_all(RectangleCopy(piece.window, lookup));
  }
}

}  // namespace geocluster
