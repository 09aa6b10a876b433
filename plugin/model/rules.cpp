#include "geocluster/plugin/model/rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace geocluster {
namespace {

constexpr std::size_t kMostBoxes = std::size_t{1} << 24;
/// An edge may be rounded outwards.
constexpr double kLargestEdge = 1e300;

/// Its name, unless it has none of its own.
std::string title_of(const ModelBand& band, const std::vector<ModelBand>& bands) {
  const bool is_named =
      !band.name.empty() && std::ranges::count(bands, band.name, &ModelBand::name) == 1;
  return is_named ? band.name : fmt::format("band {}", band.number);
}

std::string to_text(const mafia::Range& range, const std::vector<ModelBand>& bands) {
  const ModelBand& band = bands[range.band];
  // A scale leaves noise in the last digits.
  const int digits = band.units.changes_values() ? 10 : 15;
  return fmt::format("{0:.{3}g} <= {1} < {2:.{3}g}", range.low + 0.0, title_of(band, bands),
                     range.high + 0.0, digits);
}

}  // namespace

std::string to_text(const mafia::Rule& rule, const std::vector<ModelBand>& bands) {
  std::vector<std::string> boxes;
  for (const mafia::Box& box : rule) {
    std::vector<std::string> ranges;
    for (const mafia::Range& range : box) ranges.push_back(to_text(range, bands));
    const std::string all = fmt::to_string(fmt::join(ranges, " and "));
    boxes.push_back(rule.size() > 1 ? '(' + all + ')' : all);
  }
  return fmt::to_string(fmt::join(boxes, " or "));
}

Json to_json(const mafia::Rule& rule, const std::vector<ModelBand>& bands) {
  Json dimensions = Json::array();
  for (const std::uint32_t band : mafia::bands_of(rule)) dimensions.push_back(band + 1);
  Json boxes = Json::array();
  for (const mafia::Box& box : rule) {
    Json& ranges = boxes.emplace_back(Json::array());
    for (const mafia::Range& range : box) {
      ranges.push_back({{"dimension", range.band + 1},
                        {"name", title_of(bands[range.band], bands)},
                        {"low", range.low},
                        {"high", range.high}});
    }
  }
  return {{"dimensions", dimensions}, {"rule", to_text(rule, bands)}, {"boxes", boxes}};
}

mafia::Rule read_boxes(const JsonField& boxes, std::size_t bands) {
  mafia::Rule rule;
  for (const JsonField& ranges : boxes.items(0, kMostBoxes)) {
    mafia::Box& box = rule.emplace_back();
    for (const JsonField& range : ranges.items(1, bands)) {
      const double low = range["low"].number(-kLargestEdge, kLargestEdge);
      box.push_back({static_cast<std::uint32_t>(range["dimension"].integer(1, bands) - 1), low,
                     range["high"].number(low, kLargestEdge)});
    }
  }
  return rule;
}

}  // namespace geocluster
