#include "geocluster/core/model.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace geocluster {

Model::Model(std::vector<BandUnits> band_units, Scaling band_scaling, Centers fitted)
    : units(std::move(band_units)),
      scaling(std::move(band_scaling)),
      centers(std::move(fitted)),
      class_ids(centers.size()) {
  std::vector<std::tuple<double, std::vector<double>, std::size_t>> order;
  for (std::size_t j = 0; j < centers.size(); ++j) {
    std::vector<double> center = center_in_input_units(j);
    const double brightness = std::accumulate(center.begin(), center.end(), 0.0);
    order.emplace_back(brightness, std::move(center), j);
  }
  std::ranges::sort(order);
  ClassId id = 0;
  for (const auto& [brightness, center, cluster] : order) class_ids[cluster] = ++id;
}

std::vector<double> Model::center_in_input_units(std::size_t cluster) const {
  std::vector<double> center(units.size());
  for (std::size_t b = 0; b < units.size(); ++b) center[b] = units[b].to_input(centers[cluster][b]);
  return center;
}

}  // namespace geocluster
