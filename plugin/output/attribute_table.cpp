#include "geocluster/plugin/output/attribute_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"

namespace geocluster {
namespace {

using Cell = MapClass::Cell;
using Entry = const std::pair<const MapValue, MapClass>&;

constexpr const char* kAreaColumn = "Area_m2";

/// Reads an attribute table, whose columns are known by their usage or else by their names.
class TableReader {
 public:
  explicit TableReader(const GDALRasterAttributeTable& table) : table_(table) {
    for (int c = 0; c < table.GetColumnCount(); ++c) others_.push_back(c);
    value_ = take(GFU_MinMax, {"value"});
    name_ = take(GFU_Name, {"name", "class_name", "class_names", "classname"});
    channels_ = {take(GFU_Red, {"red"}), take(GFU_Green, {"green"}), take(GFU_Blue, {"blue"})};
    count_ = take(GFU_PixelCount, {"count", "histogram"});
    area_ = take(std::nullopt, {lower_case(kAreaColumn)});
    const auto is_text = [&](int c) { return table.GetTypeOfCol(c) == GFT_String; };
    if (!name_ && std::ranges::count_if(others_, is_text) == 1) {
      name_ = *std::ranges::find_if(others_, is_text);
      std::erase(others_, *name_);
    }
  }

  void add_to(MapLegend& legend) const {
    if (name_) legend.name_column = as_utf8(table_.GetNameOfCol(*name_));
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
  std::optional<int> take(std::optional<GDALRATFieldUsage> usage,
                          const std::vector<std::string>& names) {
    auto found =
        std::ranges::find_if(others_, [&](int c) { return table_.GetUsageOfCol(c) == usage; });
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
    if (count_) {
      GDALCopyWords(std::array{table_.GetValueAsDouble(row, *count_)}.data(), GDT_Float64, 0,
                    &entry.count, GDT_UInt64, 0, 1);
    }
    if (area_) entry.area = table_.GetValueAsDouble(row, *area_);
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
  std::optional<int> count_;
  std::optional<int> area_;
  std::array<std::optional<int>, 3> channels_;
};

void add_column(const MapLegend& legend, const MapLegend::Column& column,
                const std::function<Cell(Entry)>& cell_of, GDALRasterAttributeTable& table) {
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
}

/// The legend's own columns: those of `texts`, or the others.
void add_others(const MapLegend& legend, bool texts, GDALRasterAttributeTable& table) {
  for (std::size_t c = 0; c < legend.columns.size(); ++c) {
    const MapLegend::Column& column = legend.columns[c];
    if ((column.type == GFT_String) != texts) continue;
    const auto cell = [&](Entry e) {
      return e.second.cells.empty() ? column.blank() : e.second.cells[c];
    };
    add_column(legend, column, cell, table);
  }
}

}  // namespace

void read_table(const GDALRasterAttributeTable& table, MapLegend& legend) {
  if (std::cmp_less_equal(table.GetRowCount(), kMaxListedClasses)) {
    TableReader(table).add_to(legend);
  }
}

GDALDefaultRasterAttributeTable to_table(const MapLegend& legend) {
  GDALDefaultRasterAttributeTable table;
  table.SetTableType(GRTT_THEMATIC);
  table.SetRowCount(static_cast<int>(legend.classes.size()));
  const auto add = [&](const MapLegend::Column& column, const std::function<Cell(Entry)>& cell_of) {
    add_column(legend, column, cell_of, table);
  };
  const auto any = [&](bool (*holds)(Entry)) { return std::ranges::any_of(legend.classes, holds); };

  // An integer column has 32 bits.
  const bool is_wide = any([](Entry e) { return !std::in_range<int>(e.first); });
  add({"Value", is_wide ? GFT_Real : GFT_Integer, GFU_MinMax},
      [](Entry e) { return static_cast<double>(e.first); });
  if (legend.is_counted) {
    add({"Count", GFT_Real, GFU_PixelCount},
        [](Entry e) { return static_cast<double>(e.second.count); });
  }
  if (any([](Entry e) { return !e.second.name.empty(); })) {
    add({legend.name_column, GFT_String, GFU_Name}, [](Entry e) { return e.second.name; });
  }
  if (any([](Entry e) { return e.second.color.has_value(); })) {
    const auto level = [](std::size_t c) {
      return [c](Entry e) { return int{e.second.color.value_or(Color{}).at(c)}; };
    };
    add({"Red", GFT_Integer, GFU_Red}, level(0));
    add({"Green", GFT_Integer, GFU_Green}, level(1));
    add({"Blue", GFT_Integer, GFU_Blue}, level(2));
  }
  add_others(legend, true, table);
  if (any([](Entry e) { return e.second.area.has_value(); })) {
    add({kAreaColumn}, [](Entry e) { return e.second.area.value_or(0); });
  }
  add_others(legend, false, table);
  return table;
}

}  // namespace geocluster
