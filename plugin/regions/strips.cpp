#include "geocluster/plugin/regions/strips.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/regions/moments.hpp"

namespace geocluster {
namespace {

constexpr int kChunkPixels = 1 << 16;
// A run, and its share of the tables of clumps and neighbours.
constexpr std::size_t kRunBytes = 80;

/// Some rows from `top`, few enough to stay in the processor's cache.
Window chunk_at(const Image& map, int top, int bottom) {
  const int width = map.layout().size().width;
  return {0, top, {width, std::clamp(kChunkPixels / width, 1, bottom - top)}};
}

/// Calls `visit(values, valid)` for each row.
template <typename Visit>
void for_each_row(const Patch& patch, const Visit& visit) {
  const SampleView& view = patch.values.view();
  const auto width = static_cast<std::size_t>(patch.window.size.width);
  with_type(view.type, [&]<typename T>() {
    for (std::size_t first = 0; first < view.count; first += width) {
      visit(std::span(view.band<T>(0) + first, width), &patch.valid[first]);
    }
  });
}

/// 1 if a run begins at `x`, and otherwise 0.
template <typename T>
std::uint32_t begins_run(std::span<const T> values, const std::uint8_t* valid, std::size_t x) {
  return (values[x] != values[x - 1] ? 1U : 0U) | (valid[x] ^ valid[x - 1]);
}

template <typename T>
MapValue to_value(T stored, const Image& map) {
  if constexpr (std::is_floating_point_v<T>) {
    if (!is_map_value(stored)) {
      throw Error(fmt::format(
          "{} holds {}, but classes are whole numbers of up to 15 digits; give a class map, or if "
          "that value marks missing data, declare it as nodata",
          map.layout().name, stored));
    }
  }
  return static_cast<MapValue>(stored);
}

}  // namespace

StripLimits::StripLimits(std::size_t bands)
    : runs(std::max<std::size_t>((std::size_t{1} << 20) / std::max<std::size_t>(bands, 8), 1)) {}

std::size_t StripLimits::bytes_per_run(std::size_t bands) {
  return kRunBytes + (bands > 0 ? ClumpMoments::bytes_per_clump(bands) : 0);
}

std::size_t StripLimits::bytes(Size map, std::size_t bands) const {
  return std::min(runs + static_cast<std::size_t>(map.width), map.pixels()) * bytes_per_run(bands) +
         std::min(pixels, map.pixels());
}

Runs read_runs(const Image& map, int top, int rows) {
  const auto [width, height] = map.layout().size();
  const int bottom = std::min(top + rows, height);
  Runs runs{std::max(top, 0)};
  std::vector<int> begins(static_cast<std::size_t>(width) + 1);
  const auto add_row = [&](auto values, const std::uint8_t* valid) {
    std::size_t count = 1;
    for (std::size_t x = 1; x < values.size(); ++x) {
      begins[count] = static_cast<int>(x);
      count += begins_run(values, valid, x);
    }
    begins[count] = static_cast<int>(values.size());
    runs.all.resize(runs.all.size() + count);
    const std::span<Run> row = std::span(runs.all).last(count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto x = static_cast<std::size_t>(begins[i]);
      row[i] = {valid[x] != 0 ? to_value(values[x], map) : kNoValue, begins[i], begins[i + 1]};
    }
    runs.end_row();
  };
  while (runs.top + runs.rows() < bottom) {
    for_each_row(map.read(chunk_at(map, runs.top + runs.rows(), bottom)), add_row);
  }
  return runs;
}

void StripCutter::count_ahead(int row) {
  const Window chunk = chunk_at(map_, row, map_.layout().size().height);
  map_.prefetch(chunk);
  for_each_row(map_.read(chunk), [&](auto values, const std::uint8_t* valid) {
    std::uint32_t count = 1;
    for (std::size_t x = 1; x < values.size(); ++x) count += begins_run(values, valid, x);
    runs_ahead_.push_back(count);
  });
}

std::optional<Window> StripCutter::next() {
  const auto [width, height] = map_.layout().size();
  Window strip{0, top_, {width, 0}};
  for (std::size_t runs = 0;
       top_ < height && runs < limits_.runs && strip.size.pixels() < limits_.pixels; ++top_) {
    if (runs_ahead_.empty()) count_ahead(top_);
    runs += runs_ahead_.front();
    runs_ahead_.pop_front();
    ++strip.size.height;
  }
  return strip.size.height > 0 ? std::optional(strip) : std::nullopt;
}

}  // namespace geocluster
