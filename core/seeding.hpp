#pragma once

#include "geocluster/core/centers.hpp"
#include "geocluster/core/progress.hpp"
#include "geocluster/core/random.hpp"
#include "geocluster/core/sample_space.hpp"

namespace geocluster {

/// Greedy k-means++ (Arthur and Vassilvitskii, 2007). Each new centre is the best of `trials`
/// samples, drawn with probability proportional to their squared distance from the centres so far.
/// Returns fewer than `k` centres if the samples hold fewer distinct values.
Centers seed_centers(const SampleSpace& space, const SampleView& samples, std::size_t k,
                     std::size_t trials, Random random, const Progress& progress = {});

}  // namespace geocluster
