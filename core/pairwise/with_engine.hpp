#pragma once

#include "geocluster/core/cpu/cpu_pair_engine.hpp"
#include "geocluster/core/device.hpp"

namespace geocluster {

/// Returns `work(engine)` with the device's engine or, if a GPU has no room, with the CPU's, which
/// gives the same. Throws OutOfRoom if that needs more than `host_bytes`.
template <typename Work>
auto with_engine(const FutureDevice& device, std::size_t host_bytes, const Work& work) {
  try {
    return work(device.get()->begin_pairs(host_bytes));
  } catch (const OutOfRoom&) {
    if (device.get()->name() == "cpu") throw;
  }
  return work(cpu::make_pair_engine(host_bytes));
}

}  // namespace geocluster
