#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace geocluster {

/// Splits text into rows of cells, by RFC 4180. Unlike GDAL's reader, it takes a quote inside a
/// cell (5" pipe) as text, and so swallows no rows, and it knows their lines.
class CsvRows {
 public:
  CsvRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Moves on to the next row that is not blank. At the end it stays, and returns false.
  bool next();

  const std::vector<std::string>& cells() const { return cells_; }
  /// How many there are, without the empty ones at the end.
  std::size_t width() const;
  /// On which the row starts, from 1.
  std::size_t line() const { return line_; }
  /// Whether a quote so far was never closed, and has swallowed the lines after it.
  bool is_unclosed() const { return is_unclosed_; }

 private:
  /// Returns whether another follows in this row.
  bool read_cell(std::string& cell);
  void read_quoted(std::string& cell);

  std::string_view rest_;
  char separator_;
  std::vector<std::string> cells_;
  std::vector<std::string> ahead_;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
  bool is_unclosed_ = false;
};

void append_quoted(std::string_view cell, std::string& text);

/// With an apostrophe before text that a spreadsheet would run as a formula.
std::string to_inert_text(const std::string& text);
std::string_view from_inert_text(std::string_view cell);

}  // namespace geocluster
