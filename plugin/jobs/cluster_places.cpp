#include "geocluster/plugin/jobs/cluster_places.hpp"

#include <algorithm>
#include <cmath>

namespace geocluster {
namespace {

std::vector<std::optional<Point>> mean_places(const FeatureSamples& samples,
                                              std::span<const Label> labels, std::size_t clusters) {
  std::vector<Point> points;
  std::vector<Label> owners;
  std::vector<double> weights;
  for (std::size_t i = 0; i < samples.table.points.size(); ++i) {
    if (labels[i] == FeatureLabels::kNone || std::isnan(samples.table.points[i].x)) continue;
    points.push_back(samples.table.points[i]);
    owners.push_back(labels[i]);
    weights.push_back(samples.table.weight(i));
  }
  std::vector<std::optional<Point>> places(clusters);
  if (points.empty()) return places;
  const Locator locator(location_for(samples.crs, false), samples.crs, "the input");
  const std::vector<std::vector<double>> bands = locator.to_bands(points);
  std::vector<double> totals(clusters);
  for (std::size_t i = 0; i < owners.size(); ++i) totals[owners[i]] += weights[i];
  Matrix means(clusters, std::vector<double>(bands.size()));
  for (std::size_t b = 0; b < bands.size(); ++b) {
    for (std::size_t i = 0; i < owners.size(); ++i) {
      means[owners[i]][b] += bands[b][i] * weights[i] / totals[owners[i]];
    }
  }
  for (std::size_t j = 0; j < clusters; ++j) {
    if (totals[j] > 0) places[j] = locator.to_layer(means[j]);
  }
  return places;
}

}  // namespace

std::vector<std::optional<Point>> places_of(const Model& model, const FeatureSamples& samples,
                                            const FeatureLabels& found) {
  std::vector<std::optional<Point>> places;
  if (!found.representatives.empty() && !samples.table.points.empty()) {
    for (const std::uint32_t i : found.representatives) {
      const Point point = samples.table.points[i];
      places.push_back(std::isnan(point.x) ? std::nullopt : std::optional(point));
    }
  } else if (samples.locator) {
    for (const ModelClass& entry : model.classes) {
      places.emplace_back(samples.locator->to_layer(entry.center));
    }
  } else {
    places = mean_places(samples, found.labels, model.classes.size());
  }
  // Longitudes may run from 0 to a whole turn.
  const double turn = whole_turn(samples.crs);
  if (turn > 0 &&
      std::ranges::any_of(samples.table.points, [&](Point point) { return point.x > turn / 2; })) {
    for (std::optional<Point>& place : places) {
      if (place && place->x < 0) place->x += turn;
    }
  }
  return places;
}

}  // namespace geocluster
