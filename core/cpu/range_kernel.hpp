#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "geocluster/core/mafia/range_table.hpp"

namespace geocluster::cpu {

/// One bit for each sample of a tile.
struct alignas(64) Bitmap : std::array<std::uint64_t, mafia::kTileSamples / 64> {};

/// `counts` has one more than the bins, for the samples that lie in none.
void add_histogram(const SampleView& samples, std::size_t band, const mafia::Bins& bins,
                   std::span<std::uint32_t> counts);

/// `tile` has at most kTileSamples.
void mark(const SampleView& tile, const mafia::Bounds& bounds, Bitmap& inside);
std::size_t count_bits(const Bitmap& bitmap);

// See RangeEngine. `bitmaps` are of the table's ranges.

/// `counts` starts at the group's head. Returns the count of the whole group.
std::uint32_t count_group(std::span<const Bitmap> bitmaps, const mafia::RangeTable& table,
                          const mafia::Group& group, std::span<std::uint32_t> counts);
void label_tile(std::span<const Bitmap> bitmaps, const mafia::RangeTable& table,
                std::span<Label> labels);

}  // namespace geocluster::cpu
