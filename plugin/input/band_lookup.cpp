#include "geocluster/plugin/input/band_lookup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

template <typename Predicate>
BandList bands_where(const Catalog& catalog, const Predicate& holds) {
  BandList found;
  for (std::size_t b = 0; b < catalog.bands.size(); ++b) {
    if (holds(catalog.bands[b])) found.push_back(b);
  }
  return found;
}

BandList bands_named(const Catalog& catalog, const std::string& name) {
  if (name.empty()) return {};
  return bands_where(catalog, [&, key = band_key(name)](const InputBand& band) {
    return band.key == key || EQUAL(band.description.c_str(), name.c_str());
  });
}

BandList bands_with(const Catalog& catalog, std::string InputBand::* field,
                    const std::string& role) {
  return bands_where(catalog,
                     [&](const InputBand& band) { return !role.empty() && band.*field == role; });
}

/// Empty if there is none.
BandList look_up(const Catalog& catalog, const std::string& word, const char* flag) {
  if (!word.empty() && word.find_first_not_of("0123456789") == std::string::npos) {
    const double number = parse_real(word).value_or(0);
    if (number < 1) throw UsageError(fmt::format("{} {}: bands count from 1", flag, word));
    if (number <= static_cast<double>(catalog.bands.size())) {
      return {static_cast<std::size_t>(number) - 1};
    }
    throw Error(fmt::format("{} {}: {} has only {} band(s)", flag, word, catalog.name,
                            catalog.bands.size()));
  }
  const BandList named = bands_named(catalog, word);
  return named.empty()
             ? bands_with(catalog, &InputBand::color, role_of_band(word, Sensor::kUnknown))
             : named;
}

BandList look_up_range(const Catalog& catalog, const std::string& word, const char* flag) {
  const std::size_t dash = word.find('-');
  if (dash == std::string::npos) return {};
  const BandList first = look_up(catalog, word.substr(0, dash), flag);
  const BandList last = look_up(catalog, word.substr(dash + 1), flag);
  if (first.empty() || last.empty()) return {};
  if (first.size() > 1 || last.size() > 1) {
    throw UsageError(
        fmt::format("{} {}: several bands have such a name; give a range of numbers", flag, word));
  }
  if (first.front() > last.front()) {
    throw UsageError(
        fmt::format("{} {}: a range runs from one band to a later one, but these are bands {} and "
                    "{} of the input",
                    flag, word, first.front() + 1, last.front() + 1));
  }
  BandList range;
  for (std::size_t b = first.front(); b <= last.front(); ++b) range.push_back(b);
  return range;
}

/// Sensors number their bands differently, so a role outranks a name.
BandList counterparts(const Catalog& catalog, const ModelBand& wanted) {
  BandList found = bands_with(catalog, &InputBand::role, wanted.role);
  if (!found.empty()) return found;
  found = bands_named(catalog, wanted.name);
  std::erase_if(
      found, [&](std::size_t b) { return !wanted.role.empty() && !catalog.bands[b].role.empty(); });
  return found;
}

}  // namespace

BandList find_bands(const Catalog& catalog, const std::vector<std::string>& words,
                    const char* flag) {
  BandList bands;
  for (const std::string& word : words) {
    BandList found = look_up(catalog, word, flag);
    if (found.empty()) found = look_up_range(catalog, word, flag);
    if (found.empty()) {
      const std::string names = names_of(catalog, bands_where(catalog, [](auto&) { return true; }));
      throw Error(fmt::format("{} {}: {} has no such band; give numbers from 1 to {}{}{}", flag,
                              word, catalog.name, catalog.bands.size(),
                              names.empty() ? "" : ", or these names: ", names));
    }
    bands.insert(bands.end(), found.begin(), found.end());
  }
  return bands;
}

BandList find_bands(const Catalog& catalog, const Model& model) {
  const auto is_spectral = [](const auto& band) {
    return kind_of_band(band.name) == BandKind::kSpectral;
  };
  const bool all_needed = std::ranges::all_of(model.bands, is_spectral) &&
                          std::ranges::any_of(catalog.bands, is_spectral);
  const bool other_sensor_possible = model.input_bands != catalog.bands.size() &&
                                     bands_where(catalog, is_spectral).size() > model.bands.size();
  BandList matched;
  BandList by_number;
  for (const ModelBand& band : model.bands) {
    by_number.push_back(static_cast<std::size_t>(band.number - 1));
    const BandList found = counterparts(catalog, band);
    if (other_sensor_possible && !band.role.empty() && found.size() == 1 &&
        catalog.bands[found.front()].role.empty()) {
      throw Error(fmt::format(
          "{} does not say which sensor it is from, so its band {} may not be the model's {}; "
          "name the model's {} band(s) in their order with -b",
          catalog.name, band.name, band.role, model.bands.size()));
    }
    if (found.size() == 1) matched.push_back(found.front());
    if (found.empty() && all_needed) {
      throw Error(
          fmt::format("the model needs band {}{}, which {} lacks; add it, or name the model's {} "
                      "band(s) in their order with -b",
                      band.name, band.role.empty() ? "" : " (" + band.role + ")", catalog.name,
                      model.bands.size()));
    }
  }
  if (std::set(matched.begin(), matched.end()).size() == model.bands.size()) return matched;
  return model.input_bands == catalog.bands.size() ? by_number : BandList();
}

void require_order_of(const Model& model, const Catalog& catalog, const BandList& bands) {
  for (std::size_t i = 0; i < bands.size(); ++i) {
    const BandList found = counterparts(catalog, model.bands[i]);
    if (found.empty() || std::ranges::contains(found, bands[i])) continue;
    throw Error(
        fmt::format("the model's band {} is {}, which is band {} of {}, but its other bands "
                    "are not all found by name; name its {} band(s) in their order with -b",
                    i + 1, model.bands[i].name, found.front() + 1, catalog.name, bands.size()));
  }
}

std::string names_of(const Catalog& catalog, const BandList& bands) {
  constexpr std::size_t kMostListed = 20;
  std::vector<std::string> names;
  std::map<std::string, int> times;
  for (const std::size_t b : bands) {
    const std::string& name = catalog.bands[b].name;
    if (!name.empty() && ++times[name] == 1) names.push_back(name);
  }
  for (std::string& name : names) {
    if (times[name] > 1) name += fmt::format(" ({} times)", times[name]);
  }
  if (names.size() > kMostListed) {
    names.resize(kMostListed);
    names.emplace_back("...");
  }
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace geocluster
