#pragma once

#include <cstdint>
#include <span>

#include "geocluster/core/mafia/range_table.hpp"

namespace geocluster::cuda {

/// A RangeTable in GPU memory, with the bitmaps of some samples: tile by tile, one for each range.
struct Bitmaps {
  std::uint32_t* words;
  std::size_t samples;
  std::span<const mafia::Bounds> ranges;
  std::span<const mafia::Group> groups;
  std::span<const std::uint32_t> members;
};

// Each queues its work on the calling thread's stream, and takes GPU memory. See RangeEngine.

void launch_histograms(const SampleView& samples, const mafia::Bins* bins, std::size_t stretch,
                       std::uint32_t* counts);
void launch_marking(const SampleView& samples, const Bitmaps& bitmaps);
void launch_counting(const Bitmaps& bitmaps, std::uint32_t* counts);
void launch_labeling(const Bitmaps& bitmaps, Label* labels);

}  // namespace geocluster::cuda
