#include "geocluster/plugin/input/validity.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace geocluster {
namespace {

using namespace finding;
using Cause = std::uint64_t DroppedPixels::*;

constexpr std::size_t kPossibleFindings = std::size_t{2} * kCloud;

/// Null for a valid pixel.
Cause cause_of(std::size_t found, NodataRule rule, bool stack_has_fill) {
  const auto has = [found](std::uint8_t bits) { return (found & bits) != 0; };
  if (has(kOffMask)) return &DroppedPixels::mask;
  if (has(kUnusable) || (rule == NodataRule::kAny ? has(kLacksBand) : !has(kHasBand))) {
    return &DroppedPixels::nodata;
  }
  if (has(kFill) || (stack_has_fill && !has(kNotZero))) return &DroppedPixels::fill;
  return has(kCloud) ? &DroppedPixels::clouds : nullptr;
}

bool is_partial(std::size_t found) {
  return (found & (kOffMask | kUnusable | kLacksBand | kHasBand)) == (kLacksBand | kHasBand);
}

/// How many pixels from the start of `row` have the same findings.
std::size_t run_length(std::span<const std::uint8_t> row) {
  const auto differs = [first = row.front()](std::uint8_t own) { return own != first; };
  if (std::ranges::equal(row.first(row.size() - 1), row.subspan(1))) return row.size();
  return static_cast<std::size_t>(std::ranges::find_if(row, differs) - row.begin());
}

}  // namespace

DroppedPixels& DroppedPixels::operator+=(const DroppedPixels& other) {
  mask += other.mask;
  nodata += other.nodata;
  fill += other.fill;
  clouds += other.clouds;
  partial += other.partial;
  return *this;
}

SampleBlock keep_valid(SampleBuffer samples, const Findings& findings, const Window& window,
                       const RasterLayout& layout, DroppedPixels& dropped) {
  std::array<Cause, kPossibleFindings> causes{};
  const bool stack_has_fill = layout.has_fill(FillRule::Scope::kWholeStack);
  for (std::size_t found = 0; found < causes.size(); ++found) {
    causes.at(found) = cause_of(found, layout.nodata_rule, stack_has_fill);
  }

  const auto width = static_cast<std::size_t>(window.size.width);
  std::vector<IndexRun> positions;
  std::vector<IndexRun> indices;
  for (int y = 0; y < window.size.height; ++y) {
    const std::size_t row = static_cast<std::size_t>(y) * width;
    const std::uint64_t row_index =
        Size{layout.size().width, window.y + y}.pixels() + static_cast<std::uint64_t>(window.x);
    bool in_run = false;
    for (std::size_t x = 0, count = 0; x < width; x += count) {
      const std::uint8_t found = findings[row + x];
      count = run_length(std::span(findings).subspan(row + x, width - x));
      dropped.partial += is_partial(found) ? count : 0;
      const Cause cause = causes.at(found);
      if (cause != nullptr) {
        dropped.*cause += count;
      } else if (in_run) {
        indices.back().count = positions.back().count += count;
      } else {
        positions.push_back({row + x, count});
        indices.push_back({row_index + x, count});
      }
      in_run = cause == nullptr;
    }
  }
  samples.keep(positions);
  return {std::move(samples), std::move(indices)};
}

}  // namespace geocluster
