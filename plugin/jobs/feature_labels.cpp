#include "geocluster/plugin/jobs/feature_labels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "geocluster/core/cpu/cpu_range_engine.hpp"
#include "geocluster/core/labeler.hpp"
#include "geocluster/core/weights.hpp"
#include "geocluster/plugin/jobs/cluster_places.hpp"
#include "geocluster/plugin/model/colors.hpp"

namespace geocluster {
namespace {

constexpr Label kNone = FeatureLabels::kNone;

/// Returns how many reach no centre.
std::size_t label_by_table(const FeatureDistances& distances, FeatureLabels& found) {
  const DistanceTable& table = *distances.table;
  for (std::size_t i = 0; i < found.labels.size(); ++i) {
    const auto distance = [&](std::uint32_t to) {
      return std::pair(table.values[i * table.size + to], to != i);
    };
    const auto nearest = std::ranges::min_element(found.representatives, {}, distance);
    const float least = distance(*nearest).first;
    const bool is_reached = distances.is_named[i] && least < table.unreachable;
    found.labels[i] =
        is_reached ? static_cast<Label>(nearest - found.representatives.begin()) : kNone;
    found.distances[i] = is_reached ? least : NAN;
  }
  return static_cast<std::size_t>(std::ranges::count(found.labels, kNone));
}

/// Weighted members are measured by a large draw, which holds whole weights exactly if they are
/// few.
void measure_members(const FeatureSamples& samples, const std::vector<Label>& labels,
                     bool with_covariances, Model& model) {
  const auto measure = [&](const std::vector<std::uint32_t>& positions) {
    const auto read = [&](std::size_t) {
      LabeledBlock block{
          {}, std::vector<Label>(positions.size()), gather(samples.values.view(), positions)};
      std::ranges::transform(positions, block.labels.begin(),
                             [&](std::uint32_t i) { return labels[i]; });
      return block;
    };
    std::vector<Signature> signatures = measure_signatures(
        {SampleType::kFloat64, samples.units(), model.classes.size(), 1, read}, with_covariances);
    for (std::size_t j = 0; j < signatures.size(); ++j) {
      if (signatures[j].count > 0 || model.classes[j].members.mean.empty()) {
        model.set_members(j, std::move(signatures[j]));
      }
    }
  };
  std::vector<std::uint32_t> all(labels.size());
  std::ranges::iota(all, 0);
  measure(all);
  if (samples.table.weights.empty()) return;
  const WholeWeights weights = to_whole_weights(samples.table.weights);
  const std::size_t most_draws =
      std::max(labels.size(), (std::size_t{1} << 20) / samples.bands.size());
  measure(draw_by_weight(weights.values, std::min(weights.total(), most_draws), Random(0)));
}

double sum_distances(const Model& model, const FeatureSamples& samples,
                     std::span<const double> distances) {
  ExactSum sum;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    if (!std::isnan(distances[i])) {
      sum.add(samples.table.weight(i) * distances[i] * (model.sums_squares() ? distances[i] : 1));
    }
  }
  return sum.value();
}

void label_by_centers(const FeaturesOptions& options, const FeatureSamples& samples,
                      const FutureDevice& device, Report& report, FeatureLabels& found) {
  Model& model = report.model;
  const Features features(model.preprocessing, samples.units());
  const SampleBuffer projected =
      features.projects() ? features.project(samples.values.view()) : SampleBuffer();
  const SampleView seen = features.projects() ? projected.view() : samples.values.view();
  device.get()
      ->begin_pass(features.space(seen.type, Statistics(seen)), centers_of(model, features))
      ->assign(seen, found.labels, PassKind::kLabelOnly);

  const Labeler nearest(model, features, {});
  const std::vector<double> squares = nearest.find_nearest(seen, found.labels);
  std::ranges::transform(squares, found.distances.begin(),
                         [&](double squared) { return nearest.length(squared); });
  if (options.model.empty() && (features.projects() || options.needs_covariances())) {
    measure_members(samples, found.labels, options.needs_covariances(), model);
  }
  found.places = places_of(model, samples, found);
  if (model.preprocessing.on_sphere && samples.locator) {
    std::vector<Point> targets(found.places.size());
    std::ranges::transform(found.places, targets.begin(),
                           [](const auto& place) { return place.value_or(Point()); });
    found.distances = samples.locator->geodesics(samples.table.points, found.labels, targets);
  }
  report.distance_sum = sum_distances(model, samples, found.distances);
  if (model.rule.labeling != Labeling::kLikelihood) return;

  const Labeler likeliest(model, features, model.rule);
  const std::vector<double> spreads = likeliest.refine(seen, found.labels);
  for (std::size_t i = 0; i < spreads.size(); ++i) {
    found.distances[i] = likeliest.distance(spreads[i]);
    if (likeliest.confidence(spreads[i], found.labels[i]) >=
        model.rule.reject_confidence.value_or(0)) {
      continue;
    }
    found.labels[i] = kNone;
    ++report.rejected;
  }
}

void label_by_rules(const FeaturesOptions& options, const FeatureSamples& samples,
                    const FutureDevice& device, Model& model, FeatureLabels& found) {
  const SampleView values = samples.values.view();
  const std::vector<mafia::Rule> rules = model.stored_rules(samples.units());
  device.get()->range_engine().label({values}, mafia::label_table(rules, values.type),
                                     found.labels);
  if (options.model.empty()) {
    measure_members(samples, found.labels, false, model);
  }
  found.places = places_of(model, samples, found);
  for (std::size_t j = 0; !options.memberships.empty() && j < model.classes.size(); ++j) {
    const std::vector<std::uint8_t> is_member = cpu::members_of(j, rules, values);
    found.members.emplace_back(is_member.begin(), is_member.end());
  }
}

}  // namespace

FeatureLabels label_features(const FeaturesOptions& options, FeatureSamples& samples,
                             const FutureDevice& device, Report& report) {
  Model& model = report.model;
  FeatureLabels found;
  found.labels.resize(samples.table.size());
  found.distances.resize(samples.table.size());
  if (report.fit.pairwise) found.representatives = report.fit.pairwise->representatives;
  if (samples.distances) {
    samples.table.dropped.unreachable = label_by_table(*samples.distances, found);
    found.places = places_of(model, samples, found);
    report.distance_sum = sum_distances(model, samples, found.distances);
  } else if (model.has_rules()) {
    label_by_rules(options, samples, device, model, found);
  } else {
    label_by_centers(options, samples, device, report, found);
  }
  if (options.model.empty()) {
    model.number_classes();
    color_classes(model, std::nullopt);
  }

  std::vector<std::uint64_t> counts(model.classes.size());
  found.weights.resize(counts.size());
  for (std::size_t i = 0; i < found.labels.size(); ++i) {
    Label& label = found.labels[i];
    if (label != kNone && found.distances[i] > model.rule.reject_distance.value_or(INFINITY)) {
      label = kNone;
      ++report.rejected;
    }
    if (label == kNone) continue;
    ++counts[label];
    found.weights[label] += samples.table.weight(i);
  }
  report.samples = samples.table.size() - samples.table.dropped.unreachable;
  report.classes = make_legend(model);
  for (LegendEntry& entry : report.classes) {
    entry.count = counts[entry.cluster];
    if (!found.representatives.empty()) {
      entry.center = samples.values.view().at(found.representatives[entry.cluster]);
    }
  }
  return found;
}

}  // namespace geocluster
