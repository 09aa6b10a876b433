#include "geocluster/plugin/accuracy/assessment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

// Beyond this, a matrix is too wide for a terminal.
constexpr std::size_t kMostPrintedColumns = 20;

using Matches = std::map<MapValue, MapValue>;

CrossTable recoded(const CrossTable& table, const RecodeTable& recode, const Reference& reference) {
  CrossTable result;
  for (const auto& [pair, count] : table.counts) result.add(recode(pair.first), pair.second, count);
  if (!result.counts.empty()) return result;
  throw Error(fmt::format(
      "none of the {} of {} lies on a class of the map; check that they cover the same place, and "
      "their coordinate systems",
      reference.samples, reference.name));
}

/// A tie goes to the lower class.
Matches by_majority(const CrossTable& table) {
  Matches matches;
  std::map<MapValue, std::uint64_t> most;
  for (const auto& [pair, count] : table.counts) {
    if (count <= most[pair.first]) continue;
    most[pair.first] = count;
    matches[pair.first] = pair.second;
  }
  return matches;
}

Matches by_sameness(const MapLegend& legend, const Reference& reference) {
  std::map<std::string, MapValue> named;
  for (const auto& [value, entry] : reference.legend.classes) named[lower_case(entry.name)] = value;
  Matches matches;
  for (const auto& [value, entry] : legend.classes) {
    if (!reference.has_only_names) {
      matches[value] = value;
    } else if (const auto found = named.find(lower_case(entry.name)); found != named.end()) {
      matches[value] = found->second;
    }
  }
  if (!matches.empty() || !reference.has_only_names) return matches;
  throw Error(fmt::format(
      "the classes of {} are names, and no class of the map has one of them; name the map's with "
      "--recode, or pass --match majority",
      reference.name));
}

RecodeTable match(const CrossTable& table, const Reference& reference, const MapLegend& legend,
                  const RecodeTable& first, Matching matching) {
  const CrossTable counts = recoded(table, first, reference);
  const MapLegend classes = first.apply(legend);
  Matches matches =
      matching == Matching::kMajority ? by_majority(counts) : by_sameness(classes, reference);
  MapValue largest =
      reference.legend.classes.empty() ? 0 : reference.legend.classes.rbegin()->first;
  for (const auto& [pair, count] : counts.counts) largest = std::max(largest, pair.second);

  RecodeTable recode;
  for (const auto& [value, entry] : legend.classes) {
    const MapValue own = first(value);
    MapValue& target = recode.targets[value] = kNoValue;
    if (own == kNoValue) continue;
    const auto [found, is_unmatched] = matches.try_emplace(own, largest + 1);
    largest += is_unmatched ? 1 : 0;
    target = found->second;
    const MapClass known = reference.legend.describe(target);
    const bool keeps_name = known.name.empty() && (is_unmatched || matching == Matching::kSame);
    const std::string name = keeps_name ? classes.describe(own).name : known.name;
    recode.names.try_emplace(target, name.empty() ? fmt::format("Class {}", target) : name);
    if (known.color && !is_unmatched) recode.colors[target] = *known.color;
  }
  return recode;
}

std::string percent(std::optional<double> share) {
  return share ? fmt::format("{:.1f}%", 100 * *share) : "-";
}

}  // namespace

Assessment::Assessment(const CrossTable& table, const Reference& reference, const MapLegend& legend,
                       const RecodeTable& first, Matching matching)
    : table_(table),
      reference_(reference),
      matching_(matching),
      recoding_(match(table, reference, legend, first, matching)),
      confusion_(recoded(table, recoding_, reference)),
      agreement_(recoded(table, first, reference)) {}

std::string Assessment::name_of(MapValue value) const {
  if (recoding_.names.contains(value)) return recoding_.names.at(value);
  const std::string name = reference_.legend.describe(value).name;
  return name.empty() ? fmt::format("Class {}", value) : name;
}

std::vector<MapValue> Assessment::sources_of(MapValue value) const {
  const auto goes_there = [value](const auto& row) { return row.second == value; };
  return recoding_.targets | std::views::filter(goes_there) | std::views::keys |
         std::ranges::to<std::vector>();
}

void Assessment::add_notes(Notes& notes) const {
  const auto note = [&](std::uint64_t count, const char* cause) {
    if (count == 0) return;
    notes.push_back(fmt::format("{} {} of {} {}, and were left out", count, reference_.samples,
                                reference_.name, cause));
  };
  note(table_.on_nodata, "lie on the map's nodata");
  note(table_.outside, "lie outside the map");
  note(table_.contested, "lie in polygons of different classes");
  if (matching_ != Matching::kMajority) return;
  notes.push_back(fmt::format(
      "the classes were matched and scored on the same {}, which flatters the accuracy; for a fair "
      "one, match with --save-recode on some, and score with --recode on others",
      reference_.samples));
}

Json Assessment::to_json() const {
  Json classes = Json::array();
  for (const MapValue value : confusion_.classes()) {
    const std::size_t i = classes.size();
    classes.push_back({{"id", value},
                       {"name", name_of(value)},
                       {"map_classes", sources_of(value)},
                       {"producers_accuracy", or_null(confusion_.producers(i))},
                       {"users_accuracy", or_null(confusion_.users(i))}});
  }
  return {{"reference", reference_.name},
          {"samples", confusion_.samples()},
          {"sample_kind", reference_.samples},
          {"left_out",
           {{"on_nodata", table_.on_nodata},
            {"outside", table_.outside},
            {"contested", table_.contested}}},
          {"match", geocluster::name_of(matching_, kMatchingNames)},
          {"matched_on_same_samples", matching_ == Matching::kMajority},
          {"overall_accuracy", confusion_.overall()},
          {"kappa", or_null(confusion_.kappa())},
          {"adjusted_rand_index", agreement_.adjusted_rand},
          {"mutual_information", agreement_.mutual_information},
          {"normalized_mutual_information", agreement_.normalized_mutual_information},
          {"classes", classes},
          {"confusion", confusion_.counts()}};
}

std::string Assessment::to_text() const {
  const std::optional<double> kappa = confusion_.kappa();
  std::string text = fmt::format(
      "Overall accuracy     {} of {} {}{}\nKappa                {}\nAdjusted Rand index  {:.4f}\n"
      "Mutual information   {:.4f} nats, or {:.4f} normalised\n\n",
      percent(confusion_.overall()), confusion_.samples(), reference_.samples,
      matching_ == Matching::kMajority ? ", on which the classes were also matched" : "",
      kappa ? fmt::format("{:.4f}", *kappa) : "-", agreement_.adjusted_rand,
      agreement_.mutual_information, agreement_.normalized_mutual_information);

  const std::vector<MapValue>& classes = confusion_.classes();
  const std::size_t columns = classes.size() <= kMostPrintedColumns ? classes.size() : 0;
  std::size_t width = std::to_string(confusion_.samples()).size() + 1;
  for (const MapValue value : classes) width = std::max(width, std::to_string(value).size() + 1);
  text += columns > 0 ? "Rows are the classes as mapped, and columns as in the reference.\n" : "";
  text += fmt::format("{:>{}}", "", width);
  for (std::size_t j = 0; j < columns; ++j) text += fmt::format("{:>{}}", classes[j], width);
  text += "  User's  Producer's\n";
  for (std::size_t i = 0; i < classes.size(); ++i) {
    text += fmt::format("{:>{}}", classes[i], width);
    for (std::size_t j = 0; j < columns; ++j) {
      text += fmt::format("{:>{}}", confusion_.counts()[i][j], width);
    }
    std::string name = name_of(classes[i]);
    std::ranges::replace_if(name, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
    if (const auto sources = sources_of(classes[i]);
        !sources.empty() && sources != std::vector{classes[i]}) {
      name += fmt::format(" (the map's {})", fmt::join(sources, ", "));
    }
    text += fmt::format("{:>8}{:>12}  {}\n", percent(confusion_.users(i)),
                        percent(confusion_.producers(i)), name);
  }
  return text;
}

}  // namespace geocluster
