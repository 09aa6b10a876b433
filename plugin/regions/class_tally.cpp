#include "geocluster/plugin/regions/class_tally.hpp"

#include <utility>

#include "geocluster/plugin/regions/strips.hpp"

namespace geocluster {

void ClassTally::add(const Runs& runs) {
  for (int y = 0; y < runs.rows() && others_.size() <= kMaxListedClasses; ++y) {
    for (const Run& run : runs.row(y)) {
      if (run.value == kNoValue) continue;
      const auto index = static_cast<std::size_t>(run.value);
      Size& size = index < kLowValues ? low_[index] : others_[run.value];
      size.pixels += static_cast<std::uint64_t>(run.length());
      size.quanta += areas_.quanta(run.begin, runs.top + y, run.length());
    }
  }
}

void ClassTally::fill_in(MapLegend& legend) const {
  const auto record = [&](MapValue value, const Size& size) {
    MapClass& entry = legend.classes.try_emplace(value, legend.describe(value)).first->second;
    entry.count = size.pixels;
    entry.area = areas_.square_meters(size.quanta);
  };
  for (const auto& [value, entry] : legend.classes) record(value, {});
  for (std::size_t value = 0; value < low_.size(); ++value) {
    if (low_[value].pixels > 0) record(static_cast<MapValue>(value), low_[value]);
  }
  for (const auto& [value, size] : others_) record(value, size);
  if (legend.classes.size() > kMaxListedClasses) legend.classes.clear();
}

void count_classes(const Image& map, MapLegend& legend, const Progress& progress) {
  ClassTally tally(map.layout().grid.own());
  for_each_strip(
      map, StripLimits(),
      [&](const Window& strip) { return read_runs(map, strip.y, strip.size.height); },
      [&](const Runs& runs) { tally.add(runs); }, progress);
  tally.fill_in(legend);
}

}  // namespace geocluster
