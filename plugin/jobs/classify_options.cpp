#include "geocluster/plugin/jobs/classify_options.hpp"

#include <fmt/format.h>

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

OptionTable fit_options(ClassifyOptions& options) {
  return declare_options(options.fit) +
         OptionTable{{.name = "init-centers",
                      .placeholder = "FILE.csv",
                      .help = "Start from these centres, on every pixel: one per row, in input "
                              "units, with no header.",
                      .value = bind::text(options.init_centers)}};
}

OptionTable distance_options(ClassifyOptions& options) {
  return {
      {.name = "scale",
       .placeholder = "MODE",
       .help = "Divide each band by its standard deviation: always (standard), never (none), or "
               "if the bands are plainly in different units (auto).",
       .value = bind::choice(options.scale, {kScaleNames.begin(), kScaleNames.end()})},
      {.name = "weights",
       .placeholder = "W,W...",
       .help = "One for each band, by which its squared difference is multiplied. 0 leaves the "
               "band out.",
       .value = {.set = [&options](auto text) { options.raster.weights = parse_weights(text); }}},
      {.name = "pca",
       .placeholder = "N|P%",
       .help = "Cluster the first N principal components, or as many as hold P% of the variance.",
       .value = {.set = [&options](auto text) { options.pca = parse_components(text); }}},
      {.name = "metric",
       .placeholder = "NAME",
       .help = "angle compares the shapes of spectra, whatever their brightness.",
       .value = bind::choice(options.metric, {kMetricNames.begin(), kMetricNames.end()})},
  };
}

OptionTable model_options(ClassifyOptions& options) {
  return {
      {.name = "save-model",
       .placeholder = "FILE.json",
       .help = "Also write the model, to label other rasters with.",
       .value = bind::text(options.save_model)},
      {.name = "model",
       .placeholder = "FILE.json",
       .help = "Label with this model, and fit nothing.",
       .value = bind::text(options.model)},
      {.name = "label",
       .placeholder = "RULE",
       .help = "Give each pixel the class of the nearest centre, or the class of maximum "
               "likelihood. Default: nearest, or as the model says.",
       .value = bind::choice(options.labeling, {kLabelingNames.begin(), kLabelingNames.end()})},
      {.name = "distance",
       .placeholder = "FILE.tif",
       .help = "Also write each pixel's distance from its class.",
       .value = bind::text(options.distance)},
      {.name = "confidence",
       .placeholder = "FILE.tif",
       .help = "With likelihood, also write the share of its class that lies farther out than each "
               "pixel.",
       .value = bind::text(options.confidence)},
      {.name = "reject-distance",
       .placeholder = "D",
       .help = "Give no class to pixels whose distance, as --distance writes it, is above this.",
       .value = bind::real(options.reject_distance, 0, kMaxMagnitude)},
      {.name = "reject-confidence",
       .placeholder = "F",
       .help =
           "With likelihood, give no class to pixels whose confidence is below this, such as 0.01.",
       .value = bind::real(options.reject_confidence, 0, 1)},
  };
}

OptionTable output_options(ClassifyOptions& options) {
  return {
      {.name = "output-format",
       .aliases = {"-of", "-f", "--of", "--format"},
       .placeholder = "NAME",
       .help = "GDAL format, such as COG. Default: from the extension of OUTPUT.",
       .value = bind::text(options.format)},
      {.name = "creation-option",
       .aliases = {"-co", "--co"},
       .placeholder = "NAME=VALUE",
       .help = "GDAL creation option for the output.",
       .value = bind_name_values(options.creation_options)},
      {.name = "rgb",
       .placeholder = "BAND,BAND,BAND",
       .help =
           "Colour the classes by these bands. Default: red, green and blue, if they are known.",
       .value = bind_words(options.raster.rgb)},
      {.name = "report",
       .placeholder = "FILE.json",
       .help = "Also write the classes, the course of the fit and the timings.",
       .value = bind::text(options.report)},
      {.name = "overwrite",
       .aliases = {"-overwrite"},
       .help = "Replace existing outputs.",
       .value = bind::flag(options.overwrite)},
  };
}

OptionTable resource_options(ClassifyOptions& options) {
  return {
      {.name = "device",
       .placeholder = "NAME",
       .help = "Where to compute. auto uses a GPU if the job is large enough to gain by it.",
       .value = bind::choice(options.device, {"auto", "cpu", "cuda"})},
      {.name = "threads",
       .placeholder = "N",
       .help = "CPU threads to work with. Default: one per core.",
       .value = bind::integer(options.threads, 1, 1024)},
      {.name = "memory",
       .placeholder = "SIZE",
       .help = "Memory budget, such as 512M or 4G. Default: half of what the machine or container "
               "has.",
       .value = bind::bytes(options.memory)},
      {.name = "gpu-memory",
       .placeholder = "SIZE",
       .help =
           "Most GPU memory to keep samples in; the rest stream through. Default: what is free.",
       .value = bind::bytes(options.gpu_memory)},
  };
}

}  // namespace

std::vector<OptionGroup> declare_options(ClassifyOptions& options) {
  std::string& fit = options.given_for_fit;
  return {{"Fit", tracked(fit_options(options), fit)},
          {"ISODATA",
           tracked(tracked(declare_options(options.fit.isodata), options.given_for_isodata), fit)},
          {"Distance", tracked(distance_options(options), fit)},
          {"Models and labelling", model_options(options)},
          {"Input", declare_options(options.raster)},
          {"Grid", declare_options(options.raster.grid)},
          {"Output", output_options(options)},
          {"Resources", resource_options(options)}};
}

void require_consistent(const ClassifyOptions& options) {
  if (!options.model.empty() && (!options.given_for_fit.empty() || !options.raster.rgb.empty())) {
    throw UsageError(fmt::format("{} cannot be used with --model, which settles it",
                                 options.given_for_fit.empty() ? "--rgb" : options.given_for_fit));
  }
  if (!options.given_for_isodata.empty() && options.fit.method != Method::kIsodata) {
    throw UsageError(options.given_for_isodata + " needs --method isodata");
  }
  if (options.pca && options.metric == Metric::kAngle) {
    throw UsageError("--pca and --metric angle cannot be combined");
  }
}

LabelRule label_rule(const ClassifyOptions& options, const Model* saved) {
  LabelRule rule = saved != nullptr ? saved->rule : LabelRule{};
  // A limit on one rule's distances means nothing for the other's.
  if (options.labeling && *options.labeling != rule.labeling) rule = {*options.labeling, {}, {}};
  if (options.reject_distance) rule.reject_distance = options.reject_distance;
  if (options.reject_confidence) rule.reject_confidence = options.reject_confidence;

  const bool likelihood = rule.labeling == Labeling::kLikelihood;
  if (!likelihood && (rule.reject_confidence || !options.confidence.empty())) {
    throw UsageError(fmt::format("{} needs --label likelihood", options.confidence.empty()
                                                                    ? "--reject-confidence"
                                                                    : "--confidence"));
  }
  const Metric metric = saved != nullptr ? saved->preprocessing.metric : options.metric;
  if (likelihood && metric == Metric::kAngle) {
    throw UsageError("--label likelihood cannot be combined with the metric angle");
  }
  return rule;
}

}  // namespace geocluster
