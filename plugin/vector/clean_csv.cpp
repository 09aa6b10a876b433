#include "geocluster/plugin/vector/clean_csv.hpp"

#include <cpl_vsi.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <span>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/vector/column_kind.hpp"
#include "geocluster/plugin/vector/csv_rows.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kRowsToJudgeBy = 200;
constexpr std::size_t kMostColumns = 2000;  // GDAL's limit, and SQLite's.
// On a tie the earlier wins, since commas also stand in numbers and in text.
constexpr std::array kSeparators{'\t', ';', ',', '|', ' '};

std::string decoded(std::string text, const std::string& path, const char* encoding) {
  if (encoding != nullptr) {
    const GdalErrors errors(fmt::format("cannot read {} as {}", path, encoding));
    const std::unique_ptr<char, decltype(&VSIFree)> recoded(
        CPLRecode(text.c_str(), encoding, CPL_ENC_UTF8), VSIFree);
    text = recoded.get();
  }
  if (CPLIsUTF8(text.c_str(), -1) != FALSE) return text;
  throw Error(
      fmt::format("{} is not UTF-8 text; save it as CSV UTF-8, or name its encoding, as in "
                  "-oo ENCODING=CP1252",
                  path));
}

/// How many cells most of the first rows have, and how many of them do.
struct Shape {
  std::size_t columns = 1;
  std::size_t rows = 0;
};

Shape shape_of(std::string_view text, char separator) {
  std::map<std::size_t, std::size_t> rows_with;
  CsvRows rows(text, separator);
  for (std::size_t row = 0; row < kRowsToJudgeBy && rows.next(); ++row) {
    ++rows_with[rows.cells().size()];
  }
  Shape shape;
  for (const auto& [columns, count] : rows_with) {
    if (count >= shape.rows) shape = {columns, count};
  }
  return shape;
}

char separator_of(std::string_view text, const char* named) {
  if (named != nullptr && !EQUAL(named, "AUTO")) {
    try {
      return kSeparators.at(parse_choice(named, {"tab", "semicolon", "comma", "pipe", "space"}));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("-oo SEPARATOR={}: {}", named, error.what()));
    }
  }
  // Spaces separate only if they are named.
  const char best = std::ranges::max(std::span(kSeparators).first(4), {}, [&](char separator) {
    const Shape shape = shape_of(text, separator);
    return shape.columns > 1 ? shape.rows : 0;
  });
  if (best != ',') return best;
  // Under a lone name, commas are decimal ones.
  CsvRows rows(text, ',');
  const bool has_lone_name = rows.next() && rows.cells().size() == 1 && rows.next() &&
                             rows.cells().size() <= 2 && parse_real(rows.cells().front());
  return has_lone_name && shape_of(text, ',').columns == 2 ? ';' : ',';
}

std::size_t count_cells(const CsvRows& rows, bool (*holds)(std::string_view)) {
  return static_cast<std::size_t>(std::ranges::count_if(rows.cells(), holds));
}

bool is_filled(std::string_view cell) { return !trimmed(cell).empty(); }
bool is_number(std::string_view cell) {
  return parse_decimal(cell, '.') || parse_decimal(cell, ',');
}

bool is_fraction(std::string_view cell) {
  return is_number(cell) && cell.find_first_of(".,") != std::string_view::npos;
}

/// Whether the row is not the table's first, of which most have `usual` cells filled.
bool is_title(const CsvRows& row, std::size_t usual) {
  const std::size_t filled = count_cells(row, is_filled);
  if (row.cells().size() < usual || 2 * filled < usual || row.cells().front() == "sep=") {
    return true;
  }
  // A header may lack a name or two, but then no better one follows it.
  if (filled >= usual && count_cells(row, is_number) == 0) return false;
  CsvRows next = row;
  if (!next.next() || next.width() < usual || count_cells(next, is_number) > 0) return false;
  return next.next() && count_cells(next, is_number) > 0;
}

/// Returns the rows as they are just before the table's first.
CsvRows skip_titles(CsvRows rows, const std::string& path, Notes& notes) {
  std::vector<std::size_t> filled;
  for (CsvRows ahead = rows; filled.size() < kRowsToJudgeBy && ahead.next();) {
    filled.push_back(count_cells(ahead, is_filled));
  }
  if (filled.empty()) throw Error(path + " is empty");
  std::ranges::sort(filled);
  CsvRows first = rows;
  while (first.next() && is_title(first, filled[filled.size() / 2])) rows = first;
  if (rows.line() > 0) {
    notes.push_back(fmt::format("the table in {} starts on line {}; what is above it was left out",
                                path, first.line()));
  }
  return rows;
}

/// Moves `rows` past the header, if there is one. Columns that have no name get none.
std::vector<std::string> read_header(CsvRows& rows, const char* option, const std::string& path,
                                     Notes& notes) {
  CsvRows first = rows;
  first.next();
  if (first.width() > kMostColumns) {
    throw Error(
        fmt::format("{} has {} columns; the limit is {}", path, first.width(), kMostColumns));
  }
  const bool looks_like_one = count_cells(first, is_number) < count_cells(first, is_filled) &&
                              count_cells(first, is_fraction) == 0;
  if (EQUAL(option, "AUTO") ? looks_like_one : CPLTestBool(option)) return (rows = first).cells();
  notes.push_back(path +
                  " seems to have no header, so its columns are field_1 and so on; -oo HEADERS=YES "
                  "says that it has");
  return std::vector<std::string>(first.cells().size());
}

/// A row of totals would pass for one more feature, far from the rest.
void refuse_totals(const CsvRows& last, const std::string& path) {
  const auto label = std::ranges::find_if(last.cells(), is_filled);
  if (label == last.cells().end()) return;
  const std::string word = lower_case(trimmed(*label));
  if (word != "total" && word != "totals" && word != "grand total" && word != "sum") return;
  throw Error(fmt::format(
      "line {} of {} seems to hold totals; delete it, or if it is a feature, move it up",
      last.line(), path));
}

std::vector<ColumnKind> survey_columns(CsvRows rows, std::size_t width, char separator,
                                       const std::string& path) {
  std::vector<ColumnKind> columns(width);
  while (rows.next()) {
    if (rows.is_unclosed()) {
      throw Error(
          fmt::format("line {} of {} opens a quote that is never closed", rows.line(), path));
    }
    if (rows.width() > width) {
      throw Error(
          fmt::format("line {} of {} has {} values, but the table has {} columns; put values "
                      "that hold a '{}' in double quotes",
                      rows.line(), path, rows.width(), width, separator));
    }
    for (std::size_t c = 0; c < std::min(width, rows.cells().size()); ++c) {
      columns[c].see(rows.cells()[c]);
    }
  }
  refuse_totals(rows, path);
  ColumnKind::Marks file;
  for (const ColumnKind& column : columns) {
    file.points += column.marks().points;
    file.commas += column.marks().commas;
  }
  for (ColumnKind& column : columns) column.settle(file, separator);
  return columns;
}

void append_row(const std::vector<std::string>& cells, std::span<const ColumnKind> columns,
                std::string& text) {
  for (std::size_t c = 0; c < columns.size(); ++c) {
    text += c == 0 ? '\n' : ',';
    if (c >= cells.size()) continue;
    if (columns[c].is_numeric()) {
      std::ranges::replace_copy(trimmed(cells[c]), std::back_inserter(text), ',', '.');
    } else {
      append_quoted(cells[c], text);
    }
  }
}

/// GDAL's own refusal would not name the remedy.
void require_within(std::size_t most_bytes, const std::string& path) {
  VSIStatBufL status{};
  if (VSIStatL(path.c_str(), &status) != 0 || std::cmp_less_equal(status.st_size, most_bytes)) {
    return;
  }
  throw Error(
      fmt::format("a CSV is read whole, and {} needs more memory; pass --memory {}M or more, or "
                  "convert it with ogr2ogr",
                  path, divide_up(3 * static_cast<std::size_t>(status.st_size), kMebibyte)));
}

void publish(const std::string& name, std::string& bytes) {
  VSIFCloseL(VSIFileFromMemBuffer(name.c_str(), reinterpret_cast<GByte*>(bytes.data()),
                                  bytes.size(), FALSE));
}

}  // namespace

bool is_csv_name(std::string_view path) {
  const std::string name = lower_case(path);
  return std::ranges::any_of(std::array{".csv", ".tsv", ".psv", ".txt", ".csv.gz"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

CleanCsv::CleanCsv(const std::string& path, const CPLStringList& options, std::size_t most_bytes,
                   Notes& notes)
    : stem_(fmt::format("/vsimem/{}/table", fmt::ptr(this))) {
  const bool is_packed = lower_case(path).ends_with(".gz") && !path.starts_with("/vsigzip/");
  const std::string unpacked = (is_packed ? "/vsigzip/" : "") + path;
  require_within(most_bytes, unpacked);
  const std::string original = decoded(read_text(unpacked, "the table", most_bytes), path,
                                       options.FetchNameValue("ENCODING"));
  const char separator = separator_of(original, options.FetchNameValue("SEPARATOR"));
  CsvRows rows = skip_titles({original, separator}, path, notes);
  std::vector<std::string> names =
      read_header(rows, options.FetchNameValueDef("HEADERS", "AUTO"), path, notes);
  const std::vector<ColumnKind> columns = survey_columns(rows, names.size(), separator, path);
  while (names.size() > 1 && !is_filled(names.back()) && columns[names.size() - 1].is_blank()) {
    names.pop_back();
  }
  const std::size_t width = names.size();
  text_.reserve(original.size() + original.size() / 8);
  for (std::size_t c = 0; c < width; ++c) {
    const std::string_view name = trimmed(names[c]);
    append_quoted(name.empty() ? fmt::format("field_{}", c + 1) : name, text_);
    // GDAL needs the last comma to take a single column as a table.
    text_ += c + 1 < width || width == 1 ? "," : "";
    types_ += fmt::format("{},", columns[c].type());
    marks_.push_back(columns[c].mark());
  }
  while (rows.next()) {
    lines_.push_back(rows.line());
    append_row(rows.cells(), std::span(columns).first(width), text_);
  }
  text_ += '\n';
  publish(stem_ + ".csv", text_);
  publish(stem_ + ".csvt", types_);
}

CleanCsv::~CleanCsv() {
  VSIUnlink((stem_ + ".csv").c_str());
  VSIUnlink((stem_ + ".csvt").c_str());
}

}  // namespace geocluster
