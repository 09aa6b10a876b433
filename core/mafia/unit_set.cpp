#include "geocluster/core/mafia/unit_set.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {

void UnitSet::insert(Unit unit) {
  const std::size_t bit = units_.size() % 64;
  if (bit == 0) words_.emplace_back(windows_);
  for (const std::uint32_t window : unit) words_.back()[window] |= std::uint64_t{1} << bit;
  units_.push_back(std::move(unit));
}

int UnitSet::holders(std::span<const std::uint32_t> windows, int enough) const {
  int found = 0;
  for (const std::vector<std::uint64_t>& words : words_) {
    std::uint64_t common = ~std::uint64_t{0};
    for (std::size_t i = 0; i < windows.size() && common != 0; ++i) common &= words[windows[i]];
    if (common != 0 && (found += std::popcount(common)) >= enough) return enough;
  }
  return found;
}

std::vector<Unit> UnitSet::take_maximal() && {
  parallel_each(units_.size(), [&](std::size_t i) {
    if (holders(units_[i], 2) == 2) units_[i].clear();
    std::ranges::sort(units_[i]);
  });
  std::erase(units_, Unit());
  tbb::parallel_sort(units_);
  return std::move(units_);
}

}  // namespace geocluster::mafia
