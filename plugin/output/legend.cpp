#include "geocluster/plugin/output/legend.hpp"

#include <fmt/format.h>

#include <utility>

#include "geocluster/plugin/model/rules.hpp"

namespace geocluster {

Legend make_legend(const Model& model) {
  Legend legend;
  for (const std::size_t cluster : model.in_order_of_id()) {
    const ModelClass& entry = model.classes[cluster];
    legend.push_back({entry.id, cluster, entry.name, entry.color, model.input_center(entry)});
    if (model.has_rules()) legend.back().rule = to_text(entry.rule, model.bands);
  }
  return legend;
}

SampleType class_type(std::size_t largest) {
  return largest <= 255 ? SampleType::kUInt8 : SampleType::kUInt16;
}

MapLegend to_map_legend(const Legend& legend, const std::vector<int>& band_numbers) {
  MapLegend map;
  if (legend.front().rule) map.columns.push_back({kRuleColumn, GFT_String});
  for (const int number : band_numbers) map.columns.push_back({fmt::format("Center_{}", number)});
  for (const LegendEntry& entry : legend) {
    std::vector<MapClass::Cell> cells;
    if (entry.rule) cells.emplace_back(*entry.rule);
    cells.insert(cells.end(), entry.center.begin(), entry.center.end());
    map.set(entry.id, {entry.name, entry.color, std::move(cells), entry.count, entry.area});
  }
  return map;
}

}  // namespace geocluster
