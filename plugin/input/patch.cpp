#include "geocluster/plugin/input/patch.hpp"

#include <algorithm>
#include <utility>

#include "geocluster/plugin/output/painting.hpp"

namespace geocluster {

Patch spread(SampleBlock block, const Window& window, int raster_width) {
  const SampleView& samples = block.samples.view();
  const std::size_t pixels = window.size.pixels();
  if (samples.count == pixels) {
    return {window, std::move(block.samples), std::vector<std::uint8_t>(pixels, 1)};
  }
  Patch patch{window, {samples.type, samples.bands, pixels}, std::vector<std::uint8_t>(pixels)};
  with_type(samples.type, [&]<typename T>() {
    for (std::size_t b = 0; b < samples.bands; ++b) std::fill_n(patch.values.band<T>(b), pixels, 0);
    for_each_run(window, raster_width, block.indices, [&](auto pixel, auto sample, auto count) {
      std::fill_n(&patch.valid[pixel], count, 1);
      for (std::size_t b = 0; b < samples.bands; ++b) {
        std::copy_n(samples.band<T>(b) + sample, count, patch.values.band<T>(b) + pixel);
      }
    });
  });
  return patch;
}

SampleBlock valid_samples(Patch patch, int raster_width) {
  const auto [left, top, size] = patch.window;
  std::vector<IndexRun> positions;
  std::vector<IndexRun> indices;
  for (int y = top; y < top + size.height; ++y) {
    const std::uint8_t* row = &patch.valid[patch.position(left, y)];
    const std::uint8_t* row_end = row + size.width;
    for (const std::uint8_t* first = std::find(row, row_end, 1); first != row_end;) {
      const std::uint8_t* gap = std::find(first, row_end, 0);
      const int x = left + static_cast<int>(first - row);
      const auto count = static_cast<std::uint64_t>(gap - first);
      positions.push_back({patch.position(x, y), count});
      indices.push_back({Size{raster_width, y}.pixels() + static_cast<std::uint64_t>(x), count});
      first = std::find(gap, row_end, 1);
    }
  }
  patch.values.keep(positions);
  return {std::move(patch.values), std::move(indices)};
}

void copy_overlap(const Patch& from, Patch& to) {
  const Window common = overlap(from.window, to.window);
  const auto copy = [&](const auto* source, auto* target) {
    for (int y = common.y; y < common.y + common.size.height; ++y) {
      std::copy_n(source + from.position(common.x, y), common.size.width,
                  target + to.position(common.x, y));
    }
  };
  copy(from.valid.data(), to.valid.data());
  const SampleView& values = from.values.view();
  with_type(values.type, [&]<typename T>() {
    for (std::size_t b = 0; b < values.bands; ++b) copy(values.band<T>(b), to.values.band<T>(b));
  });
}

}  // namespace geocluster
