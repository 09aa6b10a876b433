#include "geocluster/plugin/vector/column_kind.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/option.hpp"

namespace geocluster {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kDigitsOfInt32 = 9;
constexpr std::size_t kDigitsOfInt64 = 18;

}  // namespace

std::optional<double> parse_decimal(std::string_view text, char mark) {
  text = trimmed(text);
  if (mark == '.') return parse_real(text);
  if (text.contains('.')) return std::nullopt;
  std::string with_point(text);
  std::ranges::replace(with_point, mark, '.');
  return parse_real(with_point);
}

void ColumnKind::see(std::string_view cell) {
  cell = trimmed(cell);
  if (cell.empty()) return;
  is_blank_ = false;
  const std::string_view bare = cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
  const std::size_t digits = std::min(bare.find_first_not_of(kDigits), bare.size());
  // Such as postal codes and telephone numbers.
  has_text_ = has_text_ || (digits > 1 && bare.front() == '0');
  if (digits > 0 && digits == bare.size()) {
    has_text_ = has_text_ || digits > kDigitsOfInt64 || cell.starts_with('+');
    has_integers_ = true;
    has_long_integers_ = has_long_integers_ || digits > kDigitsOfInt32;
    return;
  }
  const char mark = bare.substr(digits).starts_with(',') ? ',' : '.';
  const std::optional<double> number = parse_decimal(cell, mark);
  if (!number || !std::isfinite(*number)) {
    has_text_ = true;
    return;
  }
  has_reals_ = true;
  if (bare[digits] != mark) {
    may_hold_codes_ = may_hold_codes_ || bare.find_first_of("+-") == std::string_view::npos;
    return;
  }
  const bool may_group =
      digits >= 1 && digits <= 3 && bare.front() != '0' && bare.size() == digits + 4;
  ++(mark == '.' ? all_.points : all_.commas);
  if (!may_group) ++(mark == '.' ? sure_.points : sure_.commas);
}

void ColumnKind::settle(const Marks& file, char separator) {
  const Marks& evidence = sure_.points + sure_.commas > 0 ? sure_ : file;
  mark_ = evidence.commas > evidence.points ? ',' : '.';
  // Semicolons go with decimal commas, so there 1.234 beside 900 may well be over a thousand.
  if (evidence.points + evidence.commas == 0 && separator == ';' &&
      (all_.points == 0 || has_integers_)) {
    mark_ = ',';
  }
  // Where commas separate and points are decimal, "1,2" is as likely a list. Such text is read as
  // numbers only if it is clustered.
  const bool may_hold_lists = separator == ',' && all_.commas > 0 && file.points > 0;
  has_text_ = has_text_ || may_hold_lists || (may_hold_codes_ && all_.points + all_.commas == 0);
}

bool ColumnKind::is_numeric() const {
  return !is_blank_ && !has_text_ && (mark_ == '.' ? all_.commas : all_.points) == 0;
}

const char* ColumnKind::type() const {
  if (!is_numeric()) return "String";
  if (has_reals_) return "Real";
  return has_long_integers_ ? "Integer64" : "Integer";
}

}  // namespace geocluster
