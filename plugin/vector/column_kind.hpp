#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace geocluster {

/// A number whose decimals follow `mark`, a point or a comma. It may be NaN or infinite.
std::optional<double> parse_decimal(std::string_view text, char mark);

/// What the cells of a CSV's column show it to hold.
class ColumnKind {
 public:
  /// Counts of numbers whose mark cannot be grouping thousands, as that of 1,5 cannot.
  struct Marks {
    std::size_t points = 0;
    std::size_t commas = 0;
  };

  void see(std::string_view cell);
  const Marks& marks() const { return sure_; }

  /// Decides on the decimal mark: by this column, or else by the `file`, or else by its
  /// `separator`.
  void settle(const Marks& file, char separator);
  char mark() const { return mark_; }
  bool is_blank() const { return is_blank_; }
  /// Whether every cell is a number that its text can be recovered from.
  bool is_numeric() const;
  /// As a .csvt file names it.
  const char* type() const;

 private:
  Marks sure_;
  Marks all_;
  bool has_text_ = false;
  bool has_reals_ = false;
  bool has_integers_ = false;
  bool may_hold_codes_ = false;  ///< Such as 12E3.
  bool has_long_integers_ = false;
  bool is_blank_ = true;
  char mark_ = '.';
};

}  // namespace geocluster
