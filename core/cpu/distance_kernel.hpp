#pragma once

#include <span>

#include "geocluster/core/sample_space.hpp"

namespace geocluster::cpu {

/// Sets `after[i]` to the lesser of `before[i]` and sample i's distance to `center`. Returns their
/// sum, taken in an order that is the same for every instruction set.
double lower_distances(const SampleSpace& space, const SampleView& samples,
                       std::span<const double> center, const double* before, double* after);

/// Finds each sample's nearest centre by the sum over bands of root(weight) x |x - c|, and the
/// square of that sum. A `categorical` band differs by 1 or 0. Ties go to the earlier centre.
void find_nearest_absolute(const SampleView& samples, const Centers& centers,
                           std::span<const double> weights, const std::vector<bool>& categorical,
                           std::span<Label> labels, std::span<double> squares);

}  // namespace geocluster::cpu
