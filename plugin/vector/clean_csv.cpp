#include "geocluster/plugin/vector/clean_csv.hpp"

#include <cpl_vsi.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <span>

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
  for (std::size_t row = 0; row < kRowsToJudgeBy && rows.next(); ++row)
    ++rows_with[rows.cells().size()];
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

/// Moves `rows` past any title, to the first row that is as full as a header.
void find_first_row(CsvRows& rows, const std::string& path, Notes& notes) {
  std::vector<std::size_t> filled;
  for (CsvRows ahead = rows; filled.size() < kRowsToJudgeBy && ahead.next();) {
    filled.push_back(count_cells(ahead, is_filled));
  }
  if (filled.empty()) throw Error(path + " is empty");
  std::ranges::sort(filled);
  const std::size_t usual = filled[filled.size() / 2];
  std::size_t titles = 0;
  // A column of row names may have no name itself.
  const auto is_title = [&] {
    return rows.width() < usual || 2 * count_cells(rows, is_filled) < usual ||
           rows.cells().front() == "sep=";
  };
  while (rows.next() && is_title()) ++titles;
  if (titles > 0) {
    notes.push_back(fmt::format("the table in {} starts on line {}; what is above it was left out",
                                path, rows.line()));
  }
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
    for (std::size_t c = 0; c < std::min(width, rows.cells().size()); ++c)
      columns[c].see(rows.cells()[c]);
  }
  ColumnKind::Marks file;
  for (const ColumnKind& column : columns) {
    file.points += column.marks().points;
    file.commas += column.marks().commas;
  }
  for (ColumnKind& column : columns) column.settle(file, separator == ';' ? ',' : '.');
  return columns;
}

void append_quoted(std::string_view cell, std::string& text) {
  if (cell.empty()) return;
  text += '"';
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  text += '"';
}

void append_number(std::string_view cell, std::string& text) {
  std::ranges::replace_copy(trimmed(cell), std::back_inserter(text), ',', '.');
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
  const std::string original =
      decoded(read_text((is_packed ? "/vsigzip/" : "") + path, "the table", most_bytes), path,
              options.FetchNameValue("ENCODING"));
  const char separator = separator_of(original, options.FetchNameValue("SEPARATOR"));
  CsvRows first(original, separator);
  CsvRows before_first = first;
  find_first_row(first, path, notes);
  const char* headers = options.FetchNameValueDef("HEADERS", "AUTO");
  const bool has_header = EQUAL(headers, "AUTO")
                              ? count_cells(first, is_number) < count_cells(first, is_filled)
                              : CPLTestBool(headers);
  for (CsvRows ahead = before_first; ahead.next() && ahead.line() < first.line();)
    before_first = ahead;
  if (!has_header)
    notes.push_back(path + " has no header, so its columns are field_1, field_2 and so on");
  const std::size_t width = first.width();
  if (width > kMostColumns)
    throw Error(fmt::format("{} has {} columns; the limit is {}", path, width, kMostColumns));

  CsvRows rows = has_header ? first : before_first;
  const std::vector<ColumnKind> columns = survey_columns(rows, width, separator, path);
  text_.reserve(original.size() + original.size() / 8);
  for (std::size_t c = 0; c < width; ++c) {
    const std::string_view name = has_header ? trimmed(first.cells()[c]) : "";
    append_quoted(name.empty() ? fmt::format("field_{}", c + 1) : name, text_);
    // GDAL needs the last comma to take a single column as a table.
    text_ += c + 1 < width || width == 1 ? "," : "";
    types_ += fmt::format("{},", columns[c].type());
    marks_.push_back(columns[c].mark());
  }
  while (rows.next()) {
    lines_.push_back(rows.line());
    for (std::size_t c = 0; c < width; ++c) {
      text_ += c == 0 ? '\n' : ',';
      if (c < rows.cells().size())
        (columns[c].is_numeric() ? append_number : append_quoted)(rows.cells()[c], text_);
    }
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
