#include "geocluster/plugin/jobs/feature_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/core/weights.hpp"
#include "geocluster/plugin/input/centers_csv.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/memory_plan.hpp"
#include "geocluster/plugin/model/pca.hpp"

namespace geocluster {
namespace {

/// Each row is x and y in the layer's coordinates, if there is a location, and then the attributes.
Centers read_given_centers(const FeaturesOptions& options, const FeatureSamples& samples) {
  if (std::ranges::any_of(samples.bands,
                          [](const ModelBand& band) { return !band.categories.empty(); })) {
    throw UsageError("--init-centers cannot give categories; leave it out");
  }
  const std::size_t coordinates = samples.locator ? 2 : 0;
  Centers given = read_centers_csv(
      options.init_centers, std::vector<BandUnits>(coordinates + samples.table.attributes.size()));
  if (!samples.locator) return given;
  Centers located(samples.bands.size());
  for (std::size_t j = 0; j < given.size(); ++j) {
    std::vector<double> center;
    for (const auto& band :
         samples.locator->to_bands(std::array{Point{given[j][0], given[j][1]}})) {
      center.push_back(band.front());
    }
    std::ranges::copy(given[j].subspan(coordinates), std::back_inserter(center));
    located.push_back(center);
  }
  return located;
}

/// Gives the location one divisor for all its axes, and the weight that makes its share of the
/// spread what is asked.
void weigh_location(const FeatureSamples& samples, const Statistics& statistics,
                    Preprocessing& steps) {
  const std::size_t axes = samples.location.bands();
  const bool absolute = is_absolute(steps.metric);
  std::vector<double> deviations(samples.bands.size());
  for (std::size_t b = 0; b < deviations.size(); ++b) {
    deviations[b] = statistics.deviation(b) * samples.bands[b].units.scale;
  }
  steps.deviations.resize(deviations.size(), 1);

  const auto first_attribute = steps.deviations.begin() + static_cast<std::ptrdiff_t>(axes);
  const double radius = std::sqrt(
      std::inner_product(deviations.data(), deviations.data() + axes, deviations.data(), 0.0));
  const double divisor =
      steps.by_range ? *std::max_element(steps.deviations.begin(), first_attribute) : radius;
  std::fill(steps.deviations.begin(), first_attribute, divisor > 0 ? divisor : 1);

  std::array<double, 2> spreads{};
  for (std::size_t b = 0; b < deviations.size(); ++b) {
    const double spread = steps.metric == Metric::kGower ? 1 : deviations[b] / steps.deviations[b];
    spreads.at(b < axes ? 0 : 1) += steps.weights[b] * (absolute ? spread : spread * spread);
  }
  const double odds = samples.location_weight / (1 - samples.location_weight);
  std::fill_n(steps.weights.begin(), axes,
              spreads[0] > 0 && spreads[1] > 0 ? odds * spreads[1] / spreads[0] : 1);
}

Preprocessing choose_preprocessing(const FeaturesOptions& options, const FeatureSamples& samples,
                                   const Statistics& statistics) {
  const bool has_attributes = !samples.table.attributes.empty();
  ScaleMode mode = has_attributes ? options.scale : ScaleMode::kNone;
  // Scaling would bend angles.
  if (mode == ScaleMode::kAuto) {
    mode = options.metric() == Metric::kAngle ? ScaleMode::kNone : ScaleMode::kStandard;
  }
  Preprocessing steps =
      choose_scaling(options.scaling(mode), options.metric(), statistics, samples.units());
  describe_bands(samples.bands, samples.location, steps);
  if (steps.on_sphere && steps.metric == Metric::kEuclidean) steps.metric = Metric::kGreatCircle;
  if (!has_attributes) return steps;

  std::ranges::copy(samples.attribute_weights, &steps.weights[samples.location.bands()]);
  for (std::size_t b = 0; b < steps.categorical.size(); ++b) {
    if (steps.categorical[b]) steps.deviations[b] = 1;
  }
  if (samples.locator && options.fit.method != Method::kMafia) {
    weigh_location(samples, statistics, steps);
  }
  return steps;
}

/// The features that have a say in the fit.
struct FittedPart {
  FittedPart(const FeatureSamples& samples, bool keeps_weightless) {
    const FeatureTable& table = samples.table;
    std::vector<double> given_weights;
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      const bool counts = table.weight(i) > 0 || keeps_weightless;
      if (!counts || (samples.distances && !samples.distances->is_named[i])) continue;
      positions.push_back(i);
      if (!table.weights.empty()) given_weights.push_back(table.weights[i]);
      if (!table.preferences.empty()) preferences.push_back(table.preferences[i]);
    }
    if (!table.weights.empty()) {
      if (std::accumulate(given_weights.begin(), given_weights.end(), 0.0) == 0) {
        throw Error("every feature that --distances names has a weight of 0");
      }
      weights = to_whole_weights(given_weights);
    }
    values = gather(samples.values.view(), positions);
  }

  SampleView weighted(SampleView view) const {
    view.weights = weights.values.empty() ? nullptr : weights.values.data();
    return view;
  }

  /// In random order, and as often as their weights ask.
  SampleBuffer draw(const FitPlan& plan) const {
    if (weights.values.empty()) {
      std::vector<std::uint32_t> order = shuffled(positions.size(), plan.sampling_random());
      order.resize(std::min(order.size(), plan.drawn_size));
      return gather(values.view(), order);
    }
    return gather(values.view(),
                  draw_by_weight(weights.values, plan.drawn_size, plan.sampling_random()));
  }

  std::vector<std::uint32_t> positions;
  WholeWeights weights;
  std::vector<double> preferences;
  SampleBuffer values;
};

}  // namespace

FitPlan plan_feature_fit(const FeaturesOptions& options, const FeatureSamples& samples) {
  std::optional<Centers> given;
  if (!options.init_centers.empty()) given = read_given_centers(options, samples);
  // To all but the pairwise methods, weights are repeats.
  std::uint64_t positions = samples.table.size();
  if (!samples.table.weights.empty() && !is_pairwise(options.fit.method)) {
    positions = to_whole_weights(samples.table.weights).total();
  }
  FitPlan plan = plan_fit(options.fit, positions, samples.bands.size(), std::move(given), false);
  require_suitable(options, plan, samples.bands.size());
  return plan;
}

void fit_features(const FeaturesOptions& options, FitPlan plan, const FeatureSamples& samples,
                  const FutureDevice& device, Report& report, const Progress& progress) {
  FittedPart part(samples, false);
  Statistics statistics(part.weighted(part.values.view()));
  Preprocessing steps = choose_preprocessing(options, samples, statistics);
  // A weightless feature may still be a medoid, as a site with no demand of its own.
  if (options.fit.method == Method::kMedoids && part.positions.size() < samples.table.size()) {
    part = FittedPart(samples, true);
    statistics = Statistics(part.weighted(part.values.view()));
  }
  SampleBuffer drawn = part.draw(plan);
  if (options.pca) {
    report.variance_shares =
        add_principal_axes(measure_signature(drawn.view(), samples.units()), *options.pca, steps);
  }
  const Features features(std::move(steps), samples.units());
  SampleBuffer projected;
  if (features.projects()) {
    projected = features.project(part.values.view());
    statistics = Statistics(part.weighted(projected.view()));
    drawn = features.project(drawn.view());
    if (plan.given_centers) plan.given_centers = features.from_stored(*plan.given_centers);
  }

  const SampleView all = part.weighted(features.projects() ? projected.view() : part.values.view());
  const SampleSpace space = features.space(all.type, std::move(statistics));
  SampleStore store(all, device);
  const FitData data{.space = space,
                     .store = store,
                     .drawn = drawn.view(),
                     .device = device,
                     .measure = samples.distances ? Measure{.form = Form::kLookup,
                                                            .table = samples.distances->table}
                                                  : features.measure(),
                     .features = all,
                     .weight_unit = part.weights.unit,
                     .preferences = part.preferences,
                     .spare_bytes = samples.spare_bytes};
  report.length_unit = data.measure.length_unit;
  Fit& fit = report.fit = fit_clusters(plan, data, progress);
  if (fit.pairwise) {
    for (std::uint32_t& position : fit.pairwise->representatives) {
      position = part.positions[position];
    }
  } else {
    fit.count_in(part.weights.unit);
    fit.fitted_samples = std::min<std::uint64_t>(fit.fitted_samples, all.count);
  }
  if (options.needs_covariances()) {
    const std::size_t bytes = fit.last_stage.centers.size() * samples.bands.size() *
                              samples.bands.size() * kCovarianceBytes;
    require_spare_memory(options, samples, bytes, "the covariances of the clusters");
  }
  report.model = model_of(options, report, features, samples.bands);
  report.model.location = samples.location;
}

}  // namespace geocluster
