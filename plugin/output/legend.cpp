#include "geocluster/plugin/output/legend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace geocluster {
namespace {

/// Lightness rises with the id, as the classes do. Hue turns by the golden angle, so that classes
/// of like brightness look unlike.
Color class_color(std::size_t rank, std::size_t classes) {
  const double lightness =
      0.2 + 0.65 * (static_cast<double>(rank) + 0.5) / static_cast<double>(classes);
  const double hue = 12 * (0.6 + 0.618034 * static_cast<double>(rank));
  const double chroma = 0.6 * std::min(lightness, 1 - lightness);
  const auto channel = [&](double phase) {
    const double sector = std::fmod(phase + hue, 12);
    const double level =
        lightness - chroma * std::clamp(std::min(sector - 3, 9 - sector), -1.0, 1.0);
    return static_cast<std::uint8_t>(std::lround(255 * level));
  };
  return {channel(0), channel(8), channel(4)};
}

}  // namespace

Legend make_legend(const Model& model) {
  Legend legend(model.class_ids.size());
  for (std::size_t cluster = 0; cluster < legend.size(); ++cluster) {
    const ClassId id = model.class_ids[cluster];
    legend[id - 1U] = {.id = id,
                       .cluster = cluster,
                       .name = fmt::format("Class {}", id),
                       .color = class_color(id - 1U, legend.size()),
                       .center = model.center_in_input_units(cluster),
                       .count = 0,
                       .area = std::nullopt};
  }
  return legend;
}

GDALColorTable color_table(const Legend& legend) {
  GDALColorTable table;
  const GDALColorEntry transparent{0, 0, 0, 0};
  table.SetColorEntry(0, &transparent);
  for (const LegendEntry& entry : legend) {
    const GDALColorEntry color{entry.color.red, entry.color.green, entry.color.blue, 255};
    table.SetColorEntry(entry.id, &color);
  }
  return table;
}

CPLStringList category_names(const Legend& legend) {
  CPLStringList names;
  names.AddString("No data");
  for (const LegendEntry& entry : legend) names.AddString(entry.name.c_str());
  return names;
}

GDALDefaultRasterAttributeTable attribute_table(const Legend& legend,
                                                const std::vector<int>& band_numbers) {
  GDALDefaultRasterAttributeTable table;
  table.SetTableType(GRTT_THEMATIC);
  table.SetRowCount(static_cast<int>(legend.size()));
  const auto add_column = [&](const std::string& name, GDALRATFieldType type,
                              GDALRATFieldUsage usage, auto value_of) {
    const int column = table.GetColumnCount();
    table.CreateColumn(name.c_str(), type, usage);
    for (const LegendEntry& entry : legend) table.SetValue(entry.id - 1, column, value_of(entry));
  };

  using Entry = const LegendEntry&;
  add_column("Value", GFT_Integer, GFU_MinMax, [](Entry e) { return int{e.id}; });
  // An integer column has 32 bits.
  add_column("Count", GFT_Real, GFU_PixelCount,
             [](Entry e) { return static_cast<double>(e.count); });
  add_column("Name", GFT_String, GFU_Name, [](Entry e) { return e.name.c_str(); });
  add_column("Red", GFT_Integer, GFU_Red, [](Entry e) { return int{e.color.red}; });
  add_column("Green", GFT_Integer, GFU_Green, [](Entry e) { return int{e.color.green}; });
  add_column("Blue", GFT_Integer, GFU_Blue, [](Entry e) { return int{e.color.blue}; });
  if (legend.front().area) {
    add_column("Area_m2", GFT_Real, GFU_Generic, [](Entry e) { return e.area.value_or(0); });
  }
  for (std::size_t b = 0; b < band_numbers.size(); ++b) {
    add_column(fmt::format("Center_{}", band_numbers[b]), GFT_Real, GFU_Generic,
               [b](Entry e) { return e.center[b]; });
  }
  return table;
}

}  // namespace geocluster
