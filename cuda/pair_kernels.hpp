#pragma once

#include <cstddef>

#include "geocluster/core/pairwise/message_table.hpp"
#include "geocluster/core/pairwise/swap_table.hpp"

namespace geocluster::cuda {

// Each queues its work on the calling thread's stream. See PairEngine.

void launch_swap_scoring(const SwapTable& table);
/// `tiles` are in GPU memory.
void launch_tile_opening(const MessageTable& table, const NewTile* tiles, std::size_t count);
void launch_sweep(const MessageTable& table);

}  // namespace geocluster::cuda
