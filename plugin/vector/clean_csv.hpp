#pragma once

#include <cpl_string.h>

#include <string>
#include <string_view>
#include <vector>

#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {

bool is_csv_name(std::string_view path);

/// A CSV as someone saved it, rewritten in memory for GDAL to read: with commas and decimal points,
/// no title and no blank rows, and with a type for each column.
class CleanCsv {
 public:
  /// Of the `options`, it heeds ENCODING, SEPARATOR and HEADERS. Throws Error.
  CleanCsv(const std::string& path, const CPLStringList& options, std::size_t most_bytes,
           Notes& notes);
  CleanCsv(const CleanCsv&) = delete;
  CleanCsv& operator=(const CleanCsv&) = delete;
  ~CleanCsv();

  std::string path() const { return stem_ + ".csv"; }
  std::size_t bytes() const { return text_.size() + lines_.size() * sizeof(std::size_t); }
  /// In the original file. Rows count from 0 after the header.
  std::size_t line_of(std::size_t row) const { return lines_.at(row); }
  /// Of the numbers among a text column's values.
  char decimal_mark(std::size_t column) const { return marks_.at(column); }

 private:
  std::string stem_;
  std::string text_;
  std::string types_;
  std::vector<std::size_t> lines_;
  std::vector<char> marks_;
};

}  // namespace geocluster
