#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace geocluster {

/// Sets of the numbers below a count. Each set is known by its least member.
class DisjointSets {
 public:
  struct Numbering {
    std::vector<std::uint32_t> sets;  ///< Of each member, counted in the order of their least.
    std::uint32_t count = 0;
  };

  explicit DisjointSets(std::size_t count) : parents_(count) { std::ranges::iota(parents_, 0U); }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// Returns the joint set.
  std::uint32_t join(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    return parents_[std::max(a, b)] = std::min(a, b);
  }

  Numbering number() && {
    std::uint32_t count = 0;
    // A parent comes before its children, so it has its number by then.
    for (std::size_t i = 0; i < parents_.size(); ++i) {
      const bool is_least = parents_[i] == i;
      parents_[i] = is_least ? count : parents_[parents_[i]];
      count += is_least ? 1 : 0;
    }
    return {std::move(parents_), count};
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace geocluster
