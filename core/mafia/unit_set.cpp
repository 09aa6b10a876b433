#include "geocluster/core/mafia/unit_set.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {

void UnitSet::insert(Unit unit) {
  const std::size_t bit = units_.size() % 64;
  if (bit == 0) words_.emplace_back(used_words_.size());
  for (const std::uint32_t window : unit) {
    std::uint64_t& word = words_.back()[window];
    if (word == 0) used_words_[window].push_back(static_cast<std::uint32_t>(words_.size() - 1));
    word |= std::uint64_t{1} << bit;
  }
  units_.push_back(std::move(unit));
}

bool UnitSet::has_holders(Unit unit, int wanted) const {
  std::ranges::sort(unit, {}, [&](std::uint32_t window) { return used_words_[window].size(); });
  for (const std::uint32_t index : used_words_[unit.front()]) {
    std::uint64_t common = ~std::uint64_t{0};
    for (std::size_t i = 0; i < unit.size() && common != 0; ++i) common &= words_[index][unit[i]];
    if (common == 0) continue;
    wanted -= std::popcount(common);
    if (wanted <= 0) return true;
  }
  return false;
}

std::vector<Unit> UnitSet::take_maximal() && {
  parallel_each(units_.size(), [&](std::size_t i) {
    if (has_holders(units_[i], 2)) units_[i].clear();
    std::ranges::sort(units_[i]);
  });
  std::erase(units_, Unit());
  tbb::parallel_sort(units_);
  return std::move(units_);
}

}  // namespace geocluster::mafia
