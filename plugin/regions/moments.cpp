#include "geocluster/plugin/regions/moments.hpp"

#include <algorithm>
#include <cmath>

namespace geocluster {
namespace {

constexpr int kCellWidth = 256;
constexpr std::size_t kCellValues = std::size_t{1} << 19;

/// Adds pixels of a patch to a clump. Values count from its first pixel, the `pivot`, so that their
/// squares keep the small differences of large values.
template <typename T>
void add_pixels(const Patch& patch, std::size_t first, std::size_t last, double* __restrict terms,
                double* __restrict pivot) {
  const SampleView& view = patch.values.view();
  const std::size_t bands = view.bands;
  const std::size_t stride = view.stride;
  for (std::size_t i = first; i < last; ++i) {
    if (patch.valid[i] == 0) continue;
    const T* pixel = view.band<T>(0) + i;
    if (terms[0]++ == 0) {
      for (std::size_t b = 0; b < bands; ++b) pivot[b] = pixel[b * stride];
      continue;
    }
    for (std::size_t b = 0; b < bands; ++b) {
      const double offset = pixel[b * stride] - pivot[b];
      terms[1 + b] += offset;
      terms[1 + bands + b] += offset * offset;
    }
  }
}

void remove_pivot(std::span<double> terms, std::span<const double> pivot) {
  const double count = terms.front();
  for (std::size_t b = 0; b < pivot.size() && count > 0; ++b) {
    double& sum = terms[1 + b];
    terms[1 + pivot.size() + b] -= sum * sum / count;
    sum += count * pivot[b];
  }
}

}  // namespace

double Moments::deviation(std::size_t band) const {
  return std::sqrt(std::max(terms_[1 + bands() + band], 0.0) / count());
}

void Moments::add_to(std::span<double> terms) const {
  if (terms_.empty() || count() == 0) return;
  // Chan, Golub and LeVeque, 1983.
  const Moments other(terms);
  const double pairs = count() * other.count() / (count() + other.count());
  for (std::size_t b = 0; b < bands() && pairs > 0; ++b) {
    const double gap = mean(b) - other.mean(b);
    terms[1 + bands() + b] += pairs * gap * gap;
  }
  std::ranges::transform(terms, terms_, terms.begin(), std::plus());
}

ClumpMoments::ClumpMoments(const Image& image, const Runs& runs, int rows, const Clumps& clumps)
    : size_(Moments::size_for(image.layout().bands.size())), terms_(clumps.count * size_) {
  const std::size_t bands = image.layout().bands.size();
  std::vector<double> pivots(clumps.count * bands);
  const auto add_row = [&]<typename T>(const Patch& patch, int y) {
    const Run cell{0, patch.window.x, patch.window.x + patch.window.size.width};
    const std::span<const Run> row = runs.row(y - runs.top);
    for (auto run = std::ranges::upper_bound(row, cell.begin, {}, &Run::end);
         run != row.end() && run->begin < cell.end; ++run) {
      if (run->value == kNoValue) continue;
      const std::size_t clump = clumps.of_run[static_cast<std::size_t>(&*run - runs.all.data())];
      add_pixels<T>(patch, patch.position(std::max(run->begin, cell.begin), y),
                    patch.position(std::min(run->end, cell.end), y), &terms_[clump * size_],
                    &pivots[clump * bands]);
    }
  };

  const auto cell_height =
      static_cast<int>(std::max<std::size_t>(kCellValues / bands / kCellWidth, 1));
  image.prefetch({0, runs.top, {runs.width(), rows}});
  // Down each column of cells, so that a tiled file's blocks are needed one after another.
  for (int x = 0; x < runs.width(); x += kCellWidth) {
    for (int top = runs.top; top < runs.top + rows; top += cell_height) {
      const Window cell =
          overlap({x, top, {kCellWidth, cell_height}}, {0, runs.top, {runs.width(), rows}});
      const Patch patch = image.read(cell);
      with_type(patch.values.view().type, [&]<typename T>() {
        for (int y = top; y < top + cell.size.height; ++y) add_row.template operator()<T>(patch, y);
      });
    }
  }
  for (std::size_t clump = 0; clump < clumps.count; ++clump) {
    remove_pivot((*this)[clump], std::span(pivots).subspan(clump * bands, bands));
  }
}

}  // namespace geocluster
