#include "geocluster/plugin/output/legend.hpp"

#include <fmt/format.h>
#include <gdal_rat.h>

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

CPLErr set_colors(GDALRasterBand& band, const Legend& legend) {
  GDALColorTable table;
  const GDALColorEntry transparent{0, 0, 0, 0};
  table.SetColorEntry(0, &transparent);
  for (const LegendEntry& entry : legend) {
    const GDALColorEntry color{entry.color[0], entry.color[1], entry.color[2], 255};
    table.SetColorEntry(entry.id, &color);
  }
  return band.SetColorTable(&table);
}

CPLErr set_category_names(GDALRasterBand& band, const Legend& legend) {
  CPLStringList names;
  names.AddString("No data");
  for (const LegendEntry& entry : legend) {
    while (names.size() < entry.id) names.AddString("");
    names.AddString(entry.name.c_str());
  }
  return band.SetCategoryNames(names.List());
}

CPLErr set_attribute_table(GDALRasterBand& band, const Legend& legend,
                           const std::vector<int>& band_numbers) {
  GDALDefaultRasterAttributeTable table;
  table.SetTableType(GRTT_THEMATIC);
  table.SetRowCount(static_cast<int>(legend.size()));
  const auto add_column = [&](const std::string& name, GDALRATFieldType type,
                              GDALRATFieldUsage usage, auto value_of) {
    const int column = table.GetColumnCount();
    table.CreateColumn(name.c_str(), type, usage);
    int row = 0;
    for (const LegendEntry& entry : legend) table.SetValue(row++, column, value_of(entry));
  };

  using Entry = const LegendEntry&;
  add_column("Value", GFT_Integer, GFU_MinMax, [](Entry e) { return int{e.id}; });
  // An integer column has 32 bits.
  add_column("Count", GFT_Real, GFU_PixelCount,
             [](Entry e) { return static_cast<double>(e.count); });
  add_column("Name", GFT_String, GFU_Name, [](Entry e) { return e.name.c_str(); });
  add_column("Red", GFT_Integer, GFU_Red, [](Entry e) { return int{e.color[0]}; });
  add_column("Green", GFT_Integer, GFU_Green, [](Entry e) { return int{e.color[1]}; });
  add_column("Blue", GFT_Integer, GFU_Blue, [](Entry e) { return int{e.color[2]}; });
  if (legend.front().rule) {
    add_column("Rule", GFT_String, GFU_Generic,
               [](Entry e) { return e.rule ? e.rule->c_str() : ""; });
  }
  if (legend.front().area) {
    add_column("Area_m2", GFT_Real, GFU_Generic, [](Entry e) { return e.area.value_or(0); });
  }
  for (std::size_t b = 0; b < band_numbers.size(); ++b) {
    add_column(fmt::format("Center_{}", band_numbers[b]), GFT_Real, GFU_Generic,
               [b](Entry e) { return e.center[b]; });
  }
  return band.SetDefaultRAT(&table);
}

}  // namespace geocluster
