#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "geocluster/core/samples.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {

/// Calls `visit(pixel, sample, count)` for each run, with its first position in the window and
/// among the samples.
template <typename Visit>
void for_each_run(const Window& window, int raster_width, std::span<const IndexRun> indices,
                  const Visit& visit) {
  const auto width = static_cast<std::uint64_t>(raster_width);
  std::size_t sample = 0;
  for (const IndexRun run : indices) {
    const auto x = static_cast<std::size_t>(static_cast<int>(run.first % width) - window.x);
    const int y = static_cast<int>(run.first / width) - window.y;
    visit(Size{window.size.width, y}.pixels() + x, sample, run.count);
    sample += run.count;
  }
}

/// A window with `shade(i)` at the pixel of sample i, and `nodata` elsewhere.
template <typename T, typename Shade>
std::vector<std::byte> paint(const Window& window, int raster_width,
                             std::span<const IndexRun> indices, T nodata, Shade shade) {
  std::vector<std::byte> bytes(window.size.pixels() * sizeof(T));
  T* pixels = reinterpret_cast<T*>(bytes.data());
  if (nodata != 0) std::fill_n(pixels, window.size.pixels(), nodata);
  for_each_run(window, raster_width, indices, [=](auto pixel, auto sample, auto count) {
    // A copy cannot be aliased by the pixels.
    const Shade own = shade;
    T* target = pixels + pixel;
    for (std::size_t i = 0; i < count; ++i) target[i] = static_cast<T>(own(sample + i));
  });
  return bytes;
}

}  // namespace geocluster
