#include "geocluster/core/mafia/range_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace geocluster::mafia {

Bounds::Bounds(const Range& range, SampleType type) : band(range.band) {
  with_type(type, [&]<typename T>() {
    using Limits = std::numeric_limits<T>;
    if (range.low > Limits::max() || range.high <= Limits::lowest()) return;
    const double low = std::max<double>(range.low, Limits::lowest());
    const double high = std::min<double>(range.high, Limits::max());
    if constexpr (std::integral<T>) {
      least = std::ceil(low);
      most = std::min(std::ceil(range.high) - 1, std::floor(high));
    } else {
      const auto [first, last] = std::pair(static_cast<T>(low), static_cast<T>(high));
      least = first < range.low ? std::nextafter(first, Limits::max()) : first;
      most = last < range.high ? last : std::nextafter(last, Limits::lowest());
    }
  });
}

void RangeTable::add(std::span<const std::uint32_t> head, std::span<const std::uint32_t> tail,
                     Label label) {
  const auto append = [&](std::span<const std::uint32_t> more) {
    members.insert(members.end(), more.begin(), more.end());
    return static_cast<std::uint32_t>(members.size());
  };
  groups.push_back({append({}), append(head), append(tail), label});
}

RangeTable label_table(std::span<const Rule> rules, SampleType type) {
  RangeTable table;
  std::map<Range, std::uint32_t> positions;
  for (std::size_t j = 0; j < rules.size(); ++j) {
    for (const Box& box : rules[j]) {
      std::vector<std::uint32_t> head;
      for (const Range& range : box) {
        const auto [entry, is_new] = positions.emplace(range, positions.size());
        if (is_new) table.ranges.emplace_back(range, type);
        head.push_back(entry->second);
      }
      table.add(head, {}, static_cast<Label>(j));
    }
  }
  table.add({}, {}, static_cast<Label>(rules.size()));
  return table;
}

}  // namespace geocluster::mafia
