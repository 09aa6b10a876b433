#pragma once

#include <span>

#include "geocluster/core/sample_space.hpp"

namespace geocluster::cpu {

/// Sets `after[i]` to the lesser of `before[i]` and sample i's distance to `center`. Returns their
/// sum, taken in an order that is the same for every instruction set.
double lower_distances(const SampleSpace& space, const SampleView& samples,
                       std::span<const double> center, const double* before, double* after);

}  // namespace geocluster::cpu
