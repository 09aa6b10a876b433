#include "geocluster/plugin/regions/recode_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <vector>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/model/colors.hpp"
#include "geocluster/plugin/vector/csv_rows.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kLargestFile = 64 * kMebibyte;

enum Column : std::uint8_t { kFrom, kTo, kName, kColor };
constexpr std::array kColumnNames{"from", "to", "name", "color"};

/// The first that stands in the first row. Names come later, and may hold any of them.
char separator_of(std::string_view text) {
  const std::size_t first = text.find_first_of(",;\t|");
  return first != std::string_view::npos ? text[first] : ' ';
}

class TableReader {
 public:
  TableReader(const std::string& path, std::string_view text)
      : path_(path), rows_(text, separator_of(text)) {}

  RecodeTable read() && {
    while (rows_.next()) {
      if (rows_.is_unclosed()) throw fault("a quote is never closed");
      if (table_.targets.empty() && !parse_real(cell(kFrom)) && !parse_real(cell(kTo))) {
        read_header();
      } else {
        read_row();
      }
    }
    if (table_.targets.empty()) throw Error(path_ + " has no rows; give from and to in each");
    return std::move(table_);
  }

 private:
  Error fault(const std::string& cause) const {
    return Error{fmt::format("line {} of {}: {}", rows_.line(), path_, cause)};
  }

  std::string_view cell(Column column) const {
    const std::size_t position = positions_.at(column);
    return position < rows_.cells().size() ? trimmed(rows_.cells()[position]) : "";
  }

  /// Under other names than from and to, the columns count by position.
  void read_header() {
    std::vector<std::string> names;
    for (const std::string& name : rows_.cells()) names.push_back(lower_case(trimmed(name)));
    std::ranges::replace(names, "colour", "color");
    if (!std::ranges::contains(names, "from") || !std::ranges::contains(names, "to")) return;
    std::ranges::transform(kColumnNames, positions_.begin(), [&](const char* name) {
      const auto found = std::ranges::find(names, name);
      return found != names.end() ? static_cast<std::size_t>(found - names.begin()) : SIZE_MAX;
    });
  }

  MapValue value(Column column) const {
    const std::optional<double> number = parse_real(cell(column));
    if (number && is_map_value(*number)) return static_cast<MapValue>(*number);
    throw fault(fmt::format("{} is \"{:.40}\", but should be a whole number{}",
                            kColumnNames.at(column), cell(column),
                            column == kTo ? ", or nodata" : ""));
  }

  template <typename T>
  void record(std::map<MapValue, T>& known, MapValue key, const T& given, const char* what) const {
    if (known.try_emplace(key, given).first->second == given) return;
    throw fault(fmt::format("an earlier line gives class {} another {}", key, what));
  }

  void read_row() {
    const MapValue from = value(kFrom);
    const MapValue to = lower_case(cell(kTo)) == "nodata" ? kNoValue : value(kTo);
    record(table_.targets, from, to, "new value");
    if (to == kNoValue) return;
    if (const std::string name(from_inert_text(cell(kName))); !name.empty()) {
      if (CPLIsUTF8(name.c_str(), -1) == FALSE) {
        throw fault("it is not UTF-8; save it as CSV UTF-8");
      }
      record(table_.names, to, name, "name");
    }
    if (cell(kColor).empty()) return;
    const std::optional<Color> color = parse_hex(cell(kColor));
    if (!color) {
      throw fault(
          fmt::format("color is \"{:.40}\", but should be like #1f78b4; put a name that holds a "
                      "comma in double "
                      "quotes",
                      cell(kColor)));
    }
    record(table_.colors, to, *color, "colour");
  }

  const std::string& path_;
  CsvRows rows_;
  std::array<std::size_t, kColumnNames.size()> positions_{0, 1, 2, 3};
  RecodeTable table_;
};

/// What was measured of a class does not hold once others have joined it.
void forget_measurements(const MapLegend& legend, MapClass& entry) {
  for (const auto& [column, cell] : std::views::zip(legend.columns, entry.cells)) {
    const bool is_measured = column.type == GFT_Real && column.usage == GFU_Generic;
    if (is_measured || column.name == kRuleColumn) cell = column.blank();
  }
}

}  // namespace

bool RecodeTable::settle_nodata(std::optional<double> nodata) {
  if (!nodata || !is_map_value(*nodata)) return false;
  const auto value = static_cast<MapValue>(*nodata);
  if (names.contains(value)) return true;
  for (auto& [from, to] : targets) to = to == value ? kNoValue : to;
  return false;
}

void RecodeTable::apply(Runs& runs) const {
  if (targets.empty()) return;
  for (Run& run : runs.all) run.value = (*this)(run.value);
}

MapLegend RecodeTable::apply(const MapLegend& legend) const {
  std::map<MapValue, std::vector<MapValue>> sources;
  for (const auto& [value, entry] : legend.classes) sources[(*this)(value)].push_back(value);
  for (const auto& [from, to] : targets) {
    // A map that lists no classes may have any of them.
    if (legend.classes.empty()) sources[to].push_back(from);
    if (legend.classes.empty() && (*this)(to) == to) sources[to].push_back(to);
    sources.try_emplace(to, 1, from);
  }
  sources.erase(kNoValue);

  MapLegend recoded{{}, legend.columns, legend.palette, legend.name_column};
  for (const auto& [to, from] : sources) {
    MapClass entry = legend.describe(std::ranges::contains(from, to) ? to : from.front());
    if (from.size() > 1) forget_measurements(legend, entry);
    if (names.contains(to)) entry.name = names.at(to);
    if (colors.contains(to)) entry.color = colors.at(to);
    if (colors.contains(to) || entry.color != legend.describe(to).color) {
      recoded.set(to, std::move(entry));
    } else {
      recoded.classes[to] = std::move(entry);
    }
  }
  return recoded;
}

RecodeTable read_recode_table(const std::string& path) {
  const std::string text = read_text(path, "--recode", kLargestFile);
  return TableReader(path, text).read();
}

void write_recode_table(const RecodeTable& table, const std::filesystem::path& file,
                        const std::string& name) {
  std::string text = "from,to,name,color\n";
  for (const auto& [from, to] : table.targets) {
    text += fmt::format("{},{},", from, to == kNoValue ? "nodata" : std::to_string(to));
    if (table.names.contains(to)) append_quoted(to_inert_text(table.names.at(to)), text);
    text += fmt::format(",{}\n", table.colors.contains(to) ? to_hex(table.colors.at(to)) : "");
  }
  write_text(text, file, name);
}

}  // namespace geocluster
