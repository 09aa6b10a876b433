#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/random.hpp"

namespace geocluster {

/// Weights as whole numbers with a total under 2^32, so that weighted sums are exact.
struct WholeWeights {
  std::vector<std::uint32_t> values;
  double unit = 1;  ///< What 1 stands for.

  std::uint64_t total() const;
};

/// Whole `weights` stay as they are if they fit. None is negative, and one is positive.
WholeWeights to_whole_weights(std::span<const double> weights);

/// The numbers below `count`, in random order.
std::vector<std::uint32_t> shuffled(std::size_t count, Random random);

/// `count` positions in random order. Each comes as often as its share of the weight asks, to
/// within one.
std::vector<std::uint32_t> draw_by_weight(std::span<const std::uint32_t> weights, std::size_t count,
                                          Random random);

}  // namespace geocluster
