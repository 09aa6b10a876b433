#pragma once

#include <memory>

#include "geocluster/core/device.hpp"

namespace geocluster {

/// A device for samples that have weights: `labeler` assigns them, and the host tallies them.
std::shared_ptr<Device> weighing(std::shared_ptr<Device> labeler);

}  // namespace geocluster
