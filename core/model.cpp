#include "geocluster/core/model.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace geocluster {

void describe_bands(const std::vector<ModelBand>& bands, const Location& location,
                    Preprocessing& steps) {
  steps.on_sphere = location.kind == LocationKind::kSphere && bands.size() == location.bands();
  const auto has_categories = [](const ModelBand& band) { return !band.categories.empty(); };
  if (std::ranges::any_of(bands, has_categories)) {
    std::ranges::transform(bands, std::back_inserter(steps.categorical), has_categories);
  }
}

ClassId Model::largest_id() const {
  return std::ranges::max_element(classes, {}, &ModelClass::id)->id;
}

std::vector<std::size_t> Model::in_order_of_id() const {
  std::vector<std::size_t> order(classes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t j) { return classes[j].id; });
  return order;
}

void Model::number_classes() {
  std::vector<std::tuple<double, std::vector<double>, std::size_t>> order;
  for (std::size_t j = 0; j < classes.size(); ++j) {
    const std::vector<double>& center = input_center(classes[j]);
    order.emplace_back(std::accumulate(center.begin(), center.end(), 0.0), center, j);
  }
  std::ranges::sort(order);
  ClassId id = 0;
  for (const auto& [brightness, center, cluster] : order) {
    classes[cluster].id = ++id;
    classes[cluster].name = "Class " + std::to_string(id);
  }
}

}  // namespace geocluster
