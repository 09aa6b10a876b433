#pragma once

#include <span>

#include "geocluster/core/pairwise/message_table.hpp"
#include "geocluster/core/pairwise/swap_table.hpp"

namespace geocluster::cpu {

/// Writes each lane's least dissimilarity to any of `points`, for the first lanes of a panel.
void measure(const PointTable& table, std::span<const PointIndex> points, Heading heading,
             const float* panel, std::span<float> least);

/// Writes the losses of one run, for the tile of candidates that starts at `lane`.
void add_up_run(const SwapTable& table, std::uint32_t run, std::uint32_t lane);

/// Sweeps one tile of rows. Their part of the columns' sums is added to `sums`.
void sweep_rows(const MessageTable& table, std::uint32_t tile, std::int64_t* sums);

}  // namespace geocluster::cpu
