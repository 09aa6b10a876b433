#include "geocluster/core/weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace geocluster {
namespace {

// std::shuffle differs between libraries.
void shuffle(std::vector<std::uint32_t>& values, Random random) {
  for (std::size_t i = values.size(); i > 1; --i) {
    std::swap(values[i - 1], values[random.bits(i) % i]);
  }
}

}  // namespace

std::uint64_t WholeWeights::total() const {
  return std::accumulate(values.begin(), values.end(), std::uint64_t{0});
}

WholeWeights to_whole_weights(std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const bool fits =
      total < 0x1p32 && std::ranges::all_of(weights, [](double w) { return w == std::trunc(w); });
  // Rounding up adds at most one for each weight.
  WholeWeights whole{{}, fits ? 1 : std::ldexp(1.0, std::ilogb(total) - 30)};
  for (const double weight : weights) {
    const double least = weight > 0 ? 1 : 0;
    whole.values.push_back(
        static_cast<std::uint32_t>(std::max(least, std::round(weight / whole.unit))));
  }
  return whole;
}

std::vector<std::uint32_t> shuffled(std::size_t count, Random random) {
  std::vector<std::uint32_t> order(count);
  std::ranges::iota(order, 0);
  shuffle(order, random);
  return order;
}

std::vector<std::uint32_t> draw_by_weight(std::span<const std::uint32_t> weights, std::size_t count,
                                          Random random) {
  const std::uint64_t total = std::accumulate(weights.begin(), weights.end(), std::uint64_t{0});
  std::vector<std::uint32_t> drawn;
  if (total == 0) return drawn;
  drawn.reserve(count);
  // The weights are laid end to end, and marked at even steps.
  std::uint64_t passed = random.bits(0) % total;
  for (const std::uint32_t i : shuffled(weights.size(), random.fork(1))) {
    passed += weights[i] * count;
    for (; passed >= total; passed -= total) drawn.push_back(i);
  }
  shuffle(drawn, random.fork(2));
  return drawn;
}

}  // namespace geocluster
