#pragma once

#include <atomic>
#include <cstdint>

#include "geocluster/cuda/memory.hpp"
#include "geocluster/cuda/transfer.hpp"

namespace geocluster::cuda {

/// What a device shares with its blocks, passes and engines, which it outlives.
struct Resources {
  Transfer transfer;
  std::atomic<std::int64_t> room;  ///< Bytes left for what stays on the GPU.

  /// Takes `bytes` from the room, for the caller to give back. Empty if there are too few.
  DeviceBuffer claim(std::size_t bytes) {
    const auto cost = static_cast<std::int64_t>(bytes);
    DeviceBuffer memory;
    if (room.fetch_sub(cost) >= cost) memory = DeviceBuffer::try_allocate(bytes);
    if (!memory) room += cost;
    return memory;
  }
};

}  // namespace geocluster::cuda
