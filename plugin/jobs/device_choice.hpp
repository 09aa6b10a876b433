#pragma once

#include <cstdint>
#include <optional>

#include "geocluster/core/device.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/jobs/workload.hpp"

namespace geocluster {

enum class DeviceChoice : std::uint8_t { kAuto, kCpu, kCuda };

/// Whether a GPU would save more time than it takes to start and stop. It starts while
/// `decoded_bytes` are read.
bool gpu_pays_off(std::uint64_t positions, std::size_t bands, double decoded_bytes,
                  const Workload& work, int threads);
bool gpu_pays_off(const RasterLayout& layout, const Workload& work, int threads);

/// Starts a GPU in the background, so that decoding goes on meanwhile. If there is none, kAuto
/// gives the CPU, and kCuda an Error from the future.
FutureDevice start_device(DeviceChoice choice, bool gpu_is_faster,
                          std::optional<std::size_t> gpu_memory);

}  // namespace geocluster
