#include "geocluster/plugin/jobs/job_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr double kLeastWeight = 1e-12;
constexpr double kLargestWeight = 1e12;

std::vector<double> parse_weights(std::string_view text) {
  std::vector<double> weights = parse_reals(text);
  const auto is_allowed = [](double w) {
    return w == 0 || (w >= kLeastWeight && w <= kLargestWeight);
  };
  if (!std::ranges::all_of(weights, is_allowed) || std::ranges::max(weights) == 0) {
    throw UsageError(fmt::format("expected numbers that are 0 or from {} to {}, and not all 0",
                                 kLeastWeight, kLargestWeight));
  }
  return weights;
}

double parse_components(std::string_view text) {
  const bool percent = text.ends_with('%');
  const double number = parse_real(text.substr(0, text.size() - (percent ? 1 : 0))).value_or(0);
  const double wanted = percent ? number / 100 : number;
  const bool is_count =
      !percent && wanted >= 1 && wanted <= kMaxBands && wanted == std::trunc(wanted);
  if (is_count || (wanted > 0 && wanted < 1)) return wanted;
  throw UsageError("expected a number of components, or a share of the variance such as 99%");
}

OptionTable fit_options(JobOptions& options) {
  return declare_options(options.fit) +
         OptionTable{{.name = "init-centers",
                      .placeholder = "FILE.csv",
                      .label = "Starting centres",
                      .help = "Start from these centres, on all samples: one per row, in input "
                              "units, with no header.",
                      .value = bind::text(options.init_centers, Subject::kFile),
                      .modes = {"kmeans", "isodata", "kmedoids"}}};
}

Option scale_option(JobOptions& options) {
  return {.name = "scale",
          .placeholder = "MODE",
          .label = "Scaling",
          .help =
              "Divide each band or field by its standard deviation (standard), by its range "
              "(range), or by nothing (none). auto standardises fields, and bands that are "
              "plainly in different units.",
          .value = bind::choice(options.scale, kScaleNames)};
}

OptionTable distance_options(JobOptions& options, std::vector<double>& weights) {
  return {
      {.name = "weights",
       .placeholder = "W,W...",
       .label = "Weights of the bands or fields",
       .help = "One for each band or field, by which its term in the distance is multiplied. 0 "
               "leaves it out.",
       .value = {.set = [&weights](auto text) { weights = parse_weights(text); }}},
      {.name = "pca",
       .placeholder = "N|P%",
       .label = "Principal components (a number, or % of the variance)",
       .help = "Cluster the first N principal components, or as many as hold P% of the variance.",
       .value = {.set = [&options](auto text) { options.pca = parse_components(text); }}},
      {.name = "metric",
       .placeholder = "NAME",
       .label = "Distance metric",
       .help = "angle compares the shapes of spectra, whatever their brightness. great-circle is "
               "for locations, and gower for mixed numbers and categories. manhattan and gower "
               "need kmedoids or affinity. Default: euclidean, or sqeuclidean for affinity.",
       .value = bind::choice(options.given_metric, kMetricNames)},
  };
}

OptionTable model_options(JobOptions& options) {
  return {
      {.name = "save-model",
       .placeholder = "FILE.json",
       .label = "Model",
       .help = "Also write the model, to label other inputs with.",
       .value = bind::text(options.save_model, Subject::kNewFile),
       .modes = kFitting},
      {.name = "model",
       .placeholder = "FILE.json",
       .label = "Saved model",
       .help = "Label with this model, and fit nothing.",
       .value = bind::text(options.model, Subject::kFile),
       .modes = {kSavedModel},
       .prominence = Prominence::kRequired},
      {.name = "label",
       .placeholder = "RULE",
       .label = "Labelling rule",
       .help = "Give each sample the class of the nearest centre, or the class of maximum "
               "likelihood. Default: nearest, or as the model says.",
       .value = bind::choice(options.labeling, kLabelingNames),
       .modes = kByCenters},
      {.name = "reject-distance",
       .placeholder = "D",
       .label = "Reject beyond this distance (distance units)",
       .help = "Give no class to samples whose distance from their class is above this.",
       .value = bind::real(options.reject_distance, 0, kMaxMagnitude),
       .modes = kByCenters},
      {.name = "reject-confidence",
       .placeholder = "F",
       .label = "Reject below this confidence (0 to 1)",
       .help = "With likelihood, give no class to samples whose confidence is below this, such as "
               "0.01.",
       .value = bind::real(options.reject_confidence, 0, 1),
       .modes = kByCenters},
  };
}

OptionTable device_options(JobOptions& options) {
  return {
      {.name = "device",
       .placeholder = "NAME",
       .label = "Device",
       .help = "Where to compute. auto uses a GPU if the job is large enough to gain by it.",
       .value = bind::choice(options.device, std::array{"auto", "cpu", "cuda"})},
      {.name = "gpu-memory",
       .placeholder = "SIZE",
       .label = "GPU memory (such as 4G)",
       .help =
           "Most GPU memory to keep samples in; the rest stream through. Default: what is free.",
       .value = bind::bytes(options.gpu_memory)},
  };
}

void require_within_covariance_limits(std::size_t classes, std::size_t bands,
                                      const std::string& option) {
  if (bands <= kMaxCovarianceBands && classes * bands * bands <= kMaxCovarianceValues) return;
  throw Error(fmt::format(
      "{} needs a covariance of {} bands for {} class(es); the limits are {} "
      "bands, and {} for classes x bands x bands; choose fewer bands, fields or classes",
      option, bands, classes, kMaxCovarianceBands, kMaxCovarianceValues));
}

void require_suits_mode(const JobOptions& options, const Option& given) {
  if (!options.model.empty()) {
    throw UsageError(given.flag() + " cannot be used with --model, which settles it");
  }
  const char* method = name_of(options.fit.method, kMethodNames);
  if (given.modes.empty() || std::ranges::contains(given.modes, method)) return;
  throw UsageError(
      2 * given.modes.size() < kMethodNames.size()
          ? fmt::format("{} needs --method {}", given.flag(), fmt::join(given.modes, " or "))
          : fmt::format("{} cannot be used with --method {}", given.flag(), method));
}

void require_suits_method(const FitOptions& fit) {
  if (fit.medoids.algorithm == MedoidAlgorithm::kPam) {
    refuse_beside("--method kmedoids --algorithm pam", {{"--restarts", fit.restarts.has_value()}});
  }
  if (fit.k) {
    refuse_beside("-k", {{"--preference", fit.affinity.preference.has_value()},
                         {"--preference-quantile", fit.affinity.quantile.has_value()}});
  }
  if (fit.affinity.quantile) {
    refuse_beside("--preference-quantile", {{"--preference", fit.affinity.preference.has_value()}});
  }
}

void require_suits_metric(const JobOptions& options) {
  const Metric metric = options.metric();
  const std::string given = fmt::format("--metric {}", name_of(metric, kMetricNames));
  if (is_absolute(metric) && !is_pairwise(options.fit.method)) {
    throw UsageError(given + " needs --method kmedoids or affinity");
  }
  if (options.pca && metric == Metric::kAngle) {
    throw UsageError("--pca and --metric angle cannot be combined");
  }
  const bool is_gower = metric == Metric::kGower;
  refuse_beside(
      given, {{"--pca", is_absolute(metric) && options.pca},
              {"--scale",
               is_gower && options.scale != ScaleMode::kAuto && options.scale != ScaleMode::kRange},
              {"a range for -k", is_gower && options.fit.k && options.fit.k->is_choice()}});
}

}  // namespace

Metric JobOptions::metric() const {
  return given_metric.value_or(fit.method == Method::kAffinity ? Metric::kSquaredEuclidean
                                                               : Metric::kEuclidean);
}

OptionGroups declare_options(JobOptions& options, std::vector<double>& weights, OwnOptions own) {
  const auto for_fit = [&](OptionTable table) {
    return tracked(std::move(table), options.given_for_fit);
  };
  const auto for_method = [&](Method method, OptionTable table) {
    return for_fit(only_in({name_of(method, kMethodNames)}, std::move(table)));
  };
  FitOptions& fit = options.fit;
  OptionGroups groups{
      {"Fit", only_in(kFitting, for_fit(fit_options(options)))},
      {"ISODATA", for_method(Method::kIsodata, declare_options(fit.isodata))},
      {"k-medoids", for_method(Method::kMedoids, declare_options(fit.medoids))},
      {"Affinity propagation",
       for_method(Method::kAffinity, declare_options(fit.affinity) + own.affinity)},
      {"MAFIA", for_method(Method::kMafia, declare_options(fit.mafia))},
      // MAFIA has no use for --scale, but gives the same with any.
      {"Distance", only_in(kByDistance, for_fit({scale_option(options)})) +
                       for_fit(only_in(kByDistance, distance_options(options, weights)))},
      {"Models and labelling", model_options(options) + own.labeling}};
  std::ranges::move(own.input, std::back_inserter(groups));
  groups.push_back({"Output", format_options(options) + report_options(options) + own.output});
  groups.push_back(
      {"Resources", resource_options(options) + only_in(kClustering, device_options(options))});
  return groups;
}

void require_consistent(const JobOptions& options) {
  for (const Option& given : options.given_for_fit) require_suits_mode(options, given);
  require_suits_method(options.fit);
  require_suits_metric(options);
}

void require_covariances_fit(const JobOptions& options, std::size_t classes, std::size_t bands) {
  if (!options.needs_covariances()) return;
  require_within_covariance_limits(
      classes, bands, options.save_model.empty() ? "--label likelihood" : "--save-model");
}

void require_suitable(const JobOptions& options, const FitPlan& plan, std::size_t bands) {
  require_covariances_fit(options, plan.k.high > 0 ? plan.most_clusters : 1, bands);
  if (options.pca) {
    require_within_covariance_limits(1, bands, "--pca");
    if (*options.pca > static_cast<double>(bands)) {
      throw Error(fmt::format("--pca {}: only {} band(s) are classified", *options.pca, bands));
    }
  }
  if (options.metric() == Metric::kAngle && bands < 2) {
    throw Error("--metric angle needs two or more bands or fields");
  }
}

LabelRule label_rule(const JobOptions& options, const Model* saved) {
  LabelRule rule = saved != nullptr ? saved->rule : LabelRule{};
  // A limit on one rule's distances means nothing for the other's.
  if (options.labeling && *options.labeling != rule.labeling) rule = {*options.labeling, {}, {}};
  if (options.reject_distance) rule.reject_distance = options.reject_distance;
  if (options.reject_confidence) rule.reject_confidence = options.reject_confidence;

  const bool likelihood = rule.labeling == Labeling::kLikelihood;
  if ((saved != nullptr ? saved->method : options.fit.method) == Method::kMafia) {
    refuse_beside("MAFIA, which labels by its rules",
                  {{"--label likelihood", likelihood},
                   {"--reject-distance", rule.reject_distance.has_value()},
                   {"--reject-confidence", rule.reject_confidence.has_value()}});
  } else if (!options.memberships.empty()) {
    throw UsageError("--memberships needs --method mafia, or a model of it");
  }
  if (!likelihood && rule.reject_confidence) {
    throw UsageError("--reject-confidence needs --label likelihood");
  }
  const Metric metric = saved != nullptr ? saved->preprocessing.metric : options.metric();
  if (likelihood && metric != Metric::kEuclidean && metric != Metric::kSquaredEuclidean) {
    throw UsageError(fmt::format("--label likelihood cannot be combined with the metric {}",
                                 name_of(metric, kMetricNames)));
  }
  return rule;
}

}  // namespace geocluster
