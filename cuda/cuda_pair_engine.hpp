#pragma once

#include <memory>

#include "geocluster/core/pairwise/pair_engine.hpp"
#include "geocluster/cuda/resources.hpp"

namespace geocluster::cuda {

std::unique_ptr<PairEngine> make_pair_engine(Resources& resources);

}  // namespace geocluster::cuda
