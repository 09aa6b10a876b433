#include "geocluster/plugin/input/centers_csv.hpp"

#include <cpl_string.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kLargestFile = 256 * kMebibyte;

/// How a file writes its rows.
class Dialect {
 public:
  explicit Dialect(std::string_view text) {
    const auto has = [&](char c) { return text.contains(c); };
    for (const char candidate : {',', '\t', ';'}) {
      if (has(candidate)) separator_ = candidate;
    }
    decimal_comma_ = separator_ != ',' && has(',') && !has('.');
  }

  /// Without the empty fields that spreadsheets leave at the end.
  std::vector<std::string> split(const std::string& line) const {
    const int flags = CSLT_HONOURSTRINGS | CSLT_STRIPLEADSPACES | CSLT_STRIPENDSPACES |
                      (separator_ == ' ' ? 0 : CSLT_ALLOWEMPTYTOKENS);
    const CPLStringList tokens(
        CSLTokenizeString2(line.c_str(), std::string{separator_}.c_str(), flags));
    std::vector<std::string> fields(tokens.List(), tokens.List() + tokens.size());
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
  }

  std::optional<double> number(std::string field) const {
    if (decimal_comma_) std::ranges::replace(field, ',', '.');
    return parse_real(field);
  }

 private:
  char separator_ = ' ';
  bool decimal_comma_ = false;
};

std::vector<double> parse_center(const std::vector<std::string>& fields, const Dialect& dialect,
                                 const std::vector<BandUnits>& units, const std::string& place) {
  std::vector<double> center;
  for (const std::string& field : fields) {
    const std::optional<double> value = dialect.number(field);
    if (!value) {
      throw Error(
          fmt::format("{}: \"{:.40}\" is not a number; give one centre per row, with no "
                      "header and no thousands separators",
                      place, field));
    }
    center.push_back(*value);
  }
  if (center.size() != units.size()) {
    throw Error(fmt::format("{} has {} value(s), but {} band(s) are classified; give one per band",
                            place, center.size(), units.size()));
  }
  for (std::size_t b = 0; b < center.size(); ++b) {
    center[b] = units[b].to_stored(center[b]);
    if (std::isnan(center[b]) || std::abs(center[b]) > kMaxMagnitude) {
      throw Error(fmt::format("{}: {} is not within +-{}", place, fields[b], kMaxMagnitude));
    }
  }
  return center;
}

}  // namespace

Centers read_centers_csv(const std::string& path, const std::vector<BandUnits>& units) {
  const std::string text = read_text(path, "--init-centers", kLargestFile);
  const Dialect dialect(text);

  Centers centers(units.size());
  std::size_t line = 1;
  for (std::size_t start = 0; start < text.size(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::vector<std::string> fields = dialect.split(text.substr(start, end - start));
    start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    if (fields.empty()) continue;
    if (centers.size() == kMaxClusters) {
      throw Error(fmt::format("{} has more than the limit of {} centres", path, kMaxClusters));
    }
    centers.push_back(
        parse_center(fields, dialect, units, fmt::format("line {} of {}", line, path)));
  }
  if (centers.size() == 0) throw Error(fmt::format("{} holds no centres; give one per row", path));
  return centers;
}

}  // namespace geocluster
