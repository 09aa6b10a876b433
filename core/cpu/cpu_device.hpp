#pragma once

#include <memory>

#include "geocluster/core/device.hpp"

namespace geocluster::cpu {

/// Runs passes on the current oneTBB arena, with the widest SIMD that the processor has.
std::shared_ptr<Device> make_device();

}  // namespace geocluster::cpu
