#pragma once

#include <memory>

#include "geocluster/core/pairwise/pair_engine.hpp"

namespace geocluster::cpu {

/// It takes at most `bytes`, and works on the threads of the calling arena.
std::unique_ptr<PairEngine> make_pair_engine(std::size_t bytes);

}  // namespace geocluster::cpu
