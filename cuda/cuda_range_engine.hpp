#pragma once

#include <memory>

#include "geocluster/core/mafia/range_engine.hpp"
#include "geocluster/cuda/transfer.hpp"

namespace geocluster::cuda {

std::unique_ptr<mafia::RangeEngine> make_range_engine(Transfer& transfer);

}  // namespace geocluster::cuda
