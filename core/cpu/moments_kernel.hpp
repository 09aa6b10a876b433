#pragma once

#include <cstdint>
#include <span>

#include "geocluster/core/cpu/linear_kernel.hpp"

namespace geocluster::cpu {

/// Rescaled values must lie within +-2^kMomentBits.
inline constexpr int kMomentBits = 22;

/// Rescales the samples at `positions` and rounds them to integers. Adds those to `sums` and,
/// unless it is empty, their products to `products`: a lower triangle, row by row. Nothing else is
/// rounded.
void add_moments(const SampleView& samples, std::span<const std::uint32_t> positions,
                 const Rescaling& rescaling, std::span<__int128_t> sums,
                 std::span<__int128_t> products);

}  // namespace geocluster::cpu
