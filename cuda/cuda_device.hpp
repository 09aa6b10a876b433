#pragma once

#include <memory>
#include <optional>
#include <string>

#include "geocluster/core/device.hpp"

namespace geocluster::cuda {

/// The CUDA version of this build, or that it has none.
std::string build_description();

/// Starts the first visible GPU, which takes a few tenths of a second. Throws Error if there is
/// none to use. It keeps at most `sample_bytes` of samples; by default, what fits in its free
/// memory.
std::shared_ptr<Device> start_device(std::optional<std::size_t> sample_bytes = std::nullopt);

}  // namespace geocluster::cuda
