#pragma once

#include <vector>

#include "geocluster/core/features.hpp"
#include "geocluster/core/signatures.hpp"

namespace geocluster {

/// Adds to `steps` the principal axes of `data`, as its weights and deviations scale it. `wanted`
/// is their number or, if below 1, the share of the variance to keep. Axes with no variance are
/// left out. Returns the share along each axis kept.
std::vector<double> add_principal_axes(const Signature& data, double wanted, Preprocessing& steps);

}  // namespace geocluster
