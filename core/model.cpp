#include "geocluster/core/model.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace geocluster {

void describe_bands(const std::vector<ModelBand>& bands, const Location& location,
                    Preprocessing& steps) {
  steps.on_sphere = location.kind == LocationKind::kSphere && bands.size() == location.bands();
  const auto has_categories = [](const ModelBand& band) { return !band.categories.empty(); };
  if (std::ranges::any_of(bands, has_categories)) {
    std::ranges::transform(bands, std::back_inserter(steps.categorical), has_categories);
  }
}

std::vector<mafia::Rule> Model::stored_rules(std::span<const BandUnits> units) const {
  std::vector<mafia::Rule> rules;
  for (const ModelClass& entry : std::span(classes).first(classes.size() - 1)) {
    rules.push_back(mafia::to_stored(entry.rule, units));
  }
  return rules;
}

void Model::set_members(std::size_t position, Signature members) {
  ModelClass& entry = classes[position];
  if (has_rules()) entry.center = members.mean = members.count > 0 ? members.mean : entry.center;
  entry.members = std::move(members);
}

ClassId Model::largest_id() const {
  return std::ranges::max_element(classes, {}, &ModelClass::id)->id;
}

std::vector<std::size_t> Model::in_order_of_id() const {
  std::vector<std::size_t> order(classes.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t j) { return classes[j].id; });
  return order;
}

void Model::number_classes() {
  std::vector<std::tuple<double, std::vector<double>, std::size_t>> order;
  for (std::size_t j = 0; j < classes.size() - (has_rules() ? 1 : 0); ++j) {
    const std::vector<double>& center = input_center(classes[j]);
    order.emplace_back(std::accumulate(center.begin(), center.end(), 0.0), center, j);
  }
  std::ranges::sort(order);
  ClassId id = 0;
  for (const auto& [brightness, center, cluster] : order) {
    classes[cluster].id = ++id;
    classes[cluster].name = "Class " + std::to_string(id);
  }
  if (has_rules()) {
    classes.back().id = ++id;
    classes.back().name = "Unclustered";
  }
}

}  // namespace geocluster
