#include "geocluster/plugin/output/map_legend.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "geocluster/core/option.hpp"

namespace geocluster {
namespace {

constexpr const char* kAreaColumn = "Area_m2";

bool can_be_indexed(MapValue value) {
  return value >= 0 && std::cmp_less(value, kMaxListedClasses);
}

/// Other programs wrote them in the system's encoding.
std::string as_utf8(const char* text) {
  if (CPLIsUTF8(text, -1) != FALSE) return text;
  return CPLString(text).Recode(CPL_ENC_ISO8859_1, CPL_ENC_UTF8);
}

/// Reads an attribute table, whose columns are known by their usage or else by their names.
class TableReader {
 public:
  explicit TableReader(const GDALRasterAttributeTable& table) : table_(table) {
    for (int c = 0; c < table.GetColumnCount(); ++c) others_.push_back(c);
    value_ = take(GFU_MinMax, {"value"});
    name_ = take(GFU_Name, {"name", "class_name", "class_names", "classname"});
    channels_ = {take(GFU_Red, {"red"}), take(GFU_Green, {"green"}), take(GFU_Blue, {"blue"})};
    take(GFU_PixelCount, {"count", "histogram"});
    take(GFU_MaxCount, {lower_case(kAreaColumn)});
  }

  void add_to(MapLegend& legend) const {
    for (const int c : others_) {
      legend.columns.push_back(
          {as_utf8(table_.GetNameOfCol(c)), table_.GetTypeOfCol(c), table_.GetUsageOfCol(c)});
    }
    double first = 0;
    double step = 1;
    table_.GetLinearBinning(&first, &step);
    for (int row = 0; row < table_.GetRowCount(); ++row) {
      const double value = value_ ? table_.GetValueAsDouble(row, *value_) : first + row * step;
      if (!is_map_value(value)) continue;
      MapClass entry = legend.describe(static_cast<MapValue>(value));
      read_row(row, entry);
      legend.classes[static_cast<MapValue>(value)] = std::move(entry);
    }
  }

 private:
  std::optional<int> take(GDALRATFieldUsage usage, const std::vector<std::string>& names) {
    auto found = std::ranges::find(others_, usage, [&](int c) { return table_.GetUsageOfCol(c); });
    if (found == others_.end()) {
      found = std::ranges::find_first_of(others_, names, {},
                                         [&](int c) { return lower_case(table_.GetNameOfCol(c)); });
    }
    if (found == others_.end()) return std::nullopt;
    const int column = *found;
    others_.erase(found);
    return column;
  }

  void read_row(int row, MapClass& entry) const {
    if (name_ && *table_.GetValueAsString(row, *name_) != '\0') {
      entry.name = as_utf8(table_.GetValueAsString(row, *name_));
    }
    if (const auto& [red, green, blue] = channels_; !entry.color && red && green && blue) {
      entry.color = {level(row, *red), level(row, *green), level(row, *blue)};
    }
    entry.cells.clear();
    for (const int c : others_) {
      if (table_.GetTypeOfCol(c) == GFT_Integer) {
        entry.cells.emplace_back(table_.GetValueAsInt(row, c));
      } else if (table_.GetTypeOfCol(c) == GFT_Real) {
        entry.cells.emplace_back(table_.GetValueAsDouble(row, c));
      } else {
        entry.cells.emplace_back(as_utf8(table_.GetValueAsString(row, c)));
      }
    }
  }

  /// Real columns run from 0 to 1.
  std::uint8_t level(int row, int column) const {
    const double unit = table_.GetTypeOfCol(column) == GFT_Real ? 255 : 1;
    return static_cast<std::uint8_t>(
        std::clamp(std::lround(unit * table_.GetValueAsDouble(row, column)), 0L, 255L));
  }

  const GDALRasterAttributeTable& table_;
  std::vector<int> others_;
  std::optional<int> value_;
  std::optional<int> name_;
  std::array<std::optional<int>, 3> channels_;
};

CPLErr write_names(GDALRasterBand& band, const MapLegend& legend) {
  std::vector<std::string> names;
  for (const auto& [value, entry] : legend.classes) {
    if (entry.name.empty() || !can_be_indexed(value)) continue;
    names.resize(static_cast<std::size_t>(value));
    names.push_back(entry.name);
  }
  if (names.empty()) return CE_None;
  int has_nodata = FALSE;
  if (band.GetNoDataValue(&has_nodata) == 0 && has_nodata != FALSE) names.front() = "No data";
  CPLStringList list;
  for (const std::string& name : names) list.AddString(name.c_str());
  return band.SetCategoryNames(list.List());
}

CPLErr write_table(GDALRasterBand& band, const MapLegend& legend) {
  GDALDefaultRasterAttributeTable table;
  table.SetTableType(GRTT_THEMATIC);
  table.SetRowCount(static_cast<int>(legend.classes.size()));
  using Cell = MapClass::Cell;
  using Entry = const std::pair<const MapValue, MapClass>&;
  const auto add_column = [&](const MapLegend::Column& column,
                              const std::function<Cell(Entry)>& cell_of) {
    const int c = table.GetColumnCount();
    table.CreateColumn(column.name.c_str(), column.type, column.usage);
    int row = 0;
    for (Entry entry : legend.classes) {
      const Cell cell = cell_of(entry);
      if (const auto* whole = std::get_if<int>(&cell)) table.SetValue(row, c, *whole);
      if (const auto* real = std::get_if<double>(&cell)) table.SetValue(row, c, *real);
      if (const auto* text = std::get_if<std::string>(&cell)) table.SetValue(row, c, text->c_str());
      ++row;
    }
  };
  const auto any = [&](bool (*holds)(Entry)) { return std::ranges::any_of(legend.classes, holds); };

  // An integer column has 32 bits.
  const bool is_wide = any([](Entry e) { return !std::in_range<int>(e.first); });
  add_column({"Value", is_wide ? GFT_Real : GFT_Integer, GFU_MinMax},
             [](Entry e) { return static_cast<double>(e.first); });
  add_column({"Count", GFT_Real, GFU_PixelCount},
             [](Entry e) { return static_cast<double>(e.second.count); });
  if (any([](Entry e) { return !e.second.name.empty(); })) {
    add_column({"Name", GFT_String, GFU_Name}, [](Entry e) { return e.second.name; });
  }
  if (any([](Entry e) { return e.second.color.has_value(); })) {
    const std::array<MapLegend::Column, 3> channels{{{"Red", GFT_Integer, GFU_Red},
                                                     {"Green", GFT_Integer, GFU_Green},
                                                     {"Blue", GFT_Integer, GFU_Blue}}};
    for (std::size_t c = 0; c < channels.size(); ++c) {
      add_column(channels.at(c), [c](Entry e) { return int{e.second.color.value_or(Color{})[c]}; });
    }
  }
  const auto add_others = [&](bool texts) {
    for (std::size_t c = 0; c < legend.columns.size(); ++c) {
      if ((legend.columns[c].type == GFT_String) != texts) continue;
      const Cell blank = legend.columns[c].type == GFT_Real ? Cell(double{NAN}) : Cell("");
      add_column(legend.columns[c],
                 [&](Entry e) { return e.second.cells.empty() ? blank : e.second.cells[c]; });
    }
  };
  add_others(true);
  if (any([](Entry e) { return e.second.area.has_value(); })) {
    add_column({kAreaColumn}, [](Entry e) { return e.second.area.value_or(0); });
  }
  add_others(false);
  return band.SetDefaultRAT(&table);
}

}  // namespace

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
  const GDALRasterAttributeTable* table = band.GetDefaultRAT();
  if (table != nullptr && std::cmp_less_equal(table->GetRowCount(), kMaxListedClasses)) {
    TableReader(*table).add_to(legend);
  }
  std::erase_if(legend.classes,
                [&](const auto& entry) { return static_cast<double>(entry.first) == nodata; });
  return legend;
}

CPLErr write_palette(GDALRasterBand& band, const MapLegend& legend) {
  GDALColorTable table;
  for (const GDALColorEntry& entry : legend.palette) {
    table.SetColorEntry(table.GetColorEntryCount(), &entry);
  }
  return band.SetColorTable(&table);
}

CPLErr write_classes(GDALRasterBand& band, const MapLegend& legend) {
  if (legend.classes.empty()) return CE_None;
  return std::max(write_names(band, legend), write_table(band, legend));
}

}  // namespace geocluster
