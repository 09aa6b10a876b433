#include "geocluster/plugin/output/map_legend.hpp"

#include <algorithm>
#include <utility>

#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/output/attribute_table.hpp"

namespace geocluster {
namespace {

bool can_be_indexed(MapValue value) {
  return value >= 0 && std::cmp_less(value, kMaxListedClasses);
}

CPLErr write_names(GDALRasterBand& band, const MapLegend& legend) {
  int has_nodata = FALSE;
  const double nodata = band.GetNoDataValue(&has_nodata);
  CPLStringList names = to_category_names(legend, has_nodata != FALSE && nodata == 0);
  return names.empty() ? CE_None : band.SetCategoryNames(names.List());
}

}  // namespace

MapClass::Cell MapLegend::Column::blank() const {
  if (usage == GFU_Alpha) return type == GFT_Real ? 1 : 255;
  return type == GFT_Real ? MapClass::Cell(double{NAN}) : "";
}

void MapLegend::fill_gaps() {
  if (classes.empty() || !can_be_indexed(classes.begin()->first) ||
      !can_be_indexed(classes.rbegin()->first)) {
    return;
  }
  for (MapValue value = 0; value < classes.rbegin()->first; ++value) {
    classes.try_emplace(value, describe(value));
  }
}

MapClass MapLegend::describe(MapValue value) const {
  if (const auto listed = classes.find(value); listed != classes.end()) return listed->second;
  if (value < 0 || std::cmp_greater_equal(value, palette.size())) return {};
  const GDALColorEntry& entry = palette[static_cast<std::size_t>(value)];
  const auto level = [](auto channel) { return static_cast<std::uint8_t>(channel); };
  return {.color = Color{level(entry.c1), level(entry.c2), level(entry.c3)}};
}

void MapLegend::set(MapValue value, MapClass entry) {
  if (entry.color && can_be_indexed(value)) {
    const auto index = static_cast<std::size_t>(value);
    palette.resize(std::max(palette.size(), index + 1));
    const auto [red, green, blue] = *entry.color;
    palette[index] = {red, green, blue, 255};
  }
  classes[value] = std::move(entry);
}

MapLegend read_legend(GDALRasterBand& band, std::optional<double> nodata) {
  MapLegend legend;
  const GDALColorTable* colors = band.GetColorTable();
  for (int i = 0; colors != nullptr && i < colors->GetColorEntryCount(); ++i) {
    colors->GetColorEntryAsRGB(i, &legend.palette.emplace_back());
  }
  const CSLConstList names = band.GetCategoryNames();
  for (int i = 0; names != nullptr && names[i] != nullptr; ++i) {
    if (*names[i] == '\0') continue;
    MapClass entry = legend.describe(i);
    entry.name = as_utf8(names[i]);
    legend.classes[i] = std::move(entry);
  }
  if (const GDALRasterAttributeTable* table = band.GetDefaultRAT()) read_table(*table, legend);
  std::erase_if(legend.classes,
                [&](const auto& entry) { return static_cast<double>(entry.first) == nodata; });
  return legend;
}

GDALColorTable to_palette(const MapLegend& legend) {
  GDALColorTable table;
  for (const GDALColorEntry& entry : legend.palette) {
    table.SetColorEntry(table.GetColorEntryCount(), &entry);
  }
  return table;
}

CPLStringList to_category_names(const MapLegend& legend, bool zero_is_nodata) {
  std::vector<std::string> names;
  for (const auto& [value, entry] : legend.classes) {
    if (entry.name.empty() || !can_be_indexed(value)) continue;
    names.resize(static_cast<std::size_t>(value));
    names.push_back(entry.name);
  }
  if (zero_is_nodata && !names.empty()) names.front() = "No data";
  return to_gdal(names);
}

CPLErr write_palette(GDALRasterBand& band, const MapLegend& legend) {
  GDALColorTable table = to_palette(legend);
  return band.SetColorTable(&table);
}

CPLErr write_classes(GDALRasterBand& band, const MapLegend& legend) {
  if (legend.classes.empty()) return CE_None;
  const GDALDefaultRasterAttributeTable table = to_table(legend);
  return std::max(write_names(band, legend), band.SetDefaultRAT(&table));
}

}  // namespace geocluster
