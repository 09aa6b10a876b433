#include "geocluster/plugin/vector/csv_rows.hpp"

#include <algorithm>

#include "geocluster/core/option.hpp"

namespace geocluster {
namespace {

bool is_formula(std::string_view text) { return text.find_first_of("=+-@\t\r") == 0; }

}  // namespace

bool CsvRows::next() {
  while (!rest_.empty()) {
    const std::size_t line = next_line_++;
    ahead_.clear();
    while (read_cell(ahead_.emplace_back())) {
    }
    if (std::ranges::all_of(ahead_,
                            [](const std::string& cell) { return trimmed(cell).empty(); })) {
      continue;
    }
    std::swap(cells_, ahead_);
    line_ = line;
    return true;
  }
  return false;
}

std::size_t CsvRows::width() const {
  std::size_t count = cells_.size();
  while (count > 0 && trimmed(cells_[count - 1]).empty()) --count;
  return count;
}

bool CsvRows::read_cell(std::string& cell) {
  if (const std::size_t start = rest_.find_first_not_of(' ');
      start != std::string_view::npos && rest_[start] == '"' && (start == 0 || separator_ != ' ')) {
    rest_.remove_prefix(start + 1);
    read_quoted(cell);
  }
  const auto* end = std::ranges::find_if(
      rest_, [&](char c) { return c == separator_ || c == '\n' || c == '\r'; });
  // Such a quote was a stray one, and closed only by chance.
  if (cell.contains('\n') && !trimmed({rest_.begin(), end}).empty()) {
    is_unclosed_ = true;
  }
  cell.append(rest_.begin(), end);
  rest_ = {end, rest_.end()};
  if (rest_.empty()) return false;
  const bool goes_on = rest_.front() == separator_;
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  return goes_on;
}

void CsvRows::read_quoted(std::string& cell) {
  for (bool doubled = true; doubled;) {
    const std::size_t quote = rest_.find('"');
    const bool is_found = quote != std::string_view::npos;
    is_unclosed_ = is_unclosed_ || !is_found;
    doubled = is_found && rest_.substr(quote + 1).starts_with('"');
    cell += rest_.substr(0, doubled ? quote + 1 : quote);
    const std::size_t quotes = doubled ? 2 : 1;
    rest_.remove_prefix(is_found ? quote + quotes : rest_.size());
  }
  next_line_ += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
}

void append_quoted(std::string_view cell, std::string& text) {
  if (cell.empty()) return;
  text += '"';
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  text += '"';
}

std::string to_inert_text(const std::string& text) { return (is_formula(text) ? "'" : "") + text; }

std::string_view from_inert_text(std::string_view cell) {
  return cell.starts_with('\'') && is_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace geocluster
