#include "geocluster/plugin/accuracy/cross_table.hpp"

#include <fmt/format.h>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostPairs = std::size_t{1} << 18;

}  // namespace

void CrossTable::add(MapValue mapped, MapValue reference, std::uint64_t count) {
  if (reference == kNoValue) return;
  (mapped == kNoValue ? on_nodata : counts[{mapped, reference}]) += count;
  if (counts.size() <= kMostPairs) return;
  throw Error(fmt::format(
      "the map and the reference have over {} pairs of classes in common; check that both hold "
      "classes, not segments or measurements",
      kMostPairs));
}

void CrossTable::add(const Runs& map, const Runs& reference) {
  for (int y = 0; y < reference.rows(); ++y) {
    const std::span<const Run> mapped = map.row(reference.top + y - map.top);
    const std::span<const Run> known = reference.row(y);
    for_each_overlap(mapped, known, [&](std::uint32_t i, std::uint32_t j) {
      add(mapped[i].value, known[j].value,
          static_cast<std::uint64_t>(shared_length(mapped[i], known[j])));
    });
  }
}

CrossTable& CrossTable::operator+=(const CrossTable& other) {
  for (const auto& [pair, count] : other.counts) add(pair.first, pair.second, count);
  on_nodata += other.on_nodata;
  outside += other.outside;
  contested += other.contested;
  return *this;
}

}  // namespace geocluster
