#include "geocluster/plugin/jobs/features_options.hpp"

#include <fmt/format.h>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

OptionTable sample_options(FeaturesOptions& options) {
  const OptionTable for_fit{
      {.name = "location-weight",
       .placeholder = "F",
       .help = "Cluster by location as well as by --fields, and give location this share of the "
               "say, from 0 to 1.",
       .value = bind::real(options.location_weight, 0, 1)},
      {.name = "categorical",
       .placeholder = "A,B...",
       .help = "For --metric gower, those of --fields whose numbers are codes. Text is categorical "
               "anyway.",
       .value = bind::words(options.categorical)},
      {.name = "distances",
       .placeholder = "FILE",
       .help = "For kmedoids and affinity, compare features by this table, whose rows are from, to "
               "and distance.",
       .value = bind::text(options.distances)},
      {.name = "id-field",
       .placeholder = "NAME",
       .help = "The field that from and to refer to. Default: id.",
       .value = bind::text(options.id_field)}};
  return OptionTable{{.name = "fields",
                      .placeholder = "A,B...",
                      .help = "Cluster by these attributes instead of location. all takes every "
                              "numeric one.",
                      .value = bind::words(options.fields)},
                     {.name = "weight-field",
                      .placeholder = "NAME",
                      .help = "Count each feature as many times as this field says.",
                      .value = bind::text(options.weight_field)}} +
         tracked(for_fit, options.given_for_fit);
}

OptionTable output_options(FeaturesOptions& options) {
  return {
      {.name = "cluster-field",
       .placeholder = "NAME",
       .help = "Name of the field that gets each feature's cluster.",
       .value = bind::text(options.cluster_field)},
      {.name = "centers",
       .aliases = {"--centres"},
       .placeholder = "FILE",
       .help = "Also write each cluster's centre, as a point with its size and its fields' values.",
       .value = bind::text(options.centers)},
      {.name = "hulls",
       .placeholder = "FILE",
       .help = "Also write each cluster's convex hull, with the same fields.",
       .value = bind::text(options.hulls)},
  };
}

void require_consistent_table(const FeaturesOptions& options) {
  if (options.distances.empty()) {
    if (!options.id_field.empty()) throw UsageError("--id-field needs --distances");
    return;
  }
  if (!is_pairwise(options.fit.method)) {
    throw UsageError("--distances needs --method kmedoids or affinity");
  }
  refuse_beside("--distances, which says all that is known of the features",
                {{"--fields", !options.fields.empty()},
                 {"--metric", options.given_metric.has_value()},
                 {"--init-centers", !options.init_centers.empty()},
                 {"--save-model", !options.save_model.empty()},
                 {"--label", options.labeling == Labeling::kLikelihood},
                 {"a range for -k", options.fit.k && options.fit.k->is_choice()}});
}

}  // namespace

OptionGroups declare_options(FeaturesOptions& options) {
  return declare_options(
      options, options.weights,
      {.affinity = {{.name = "preference-field",
                     .placeholder = "NAME",
                     .help = "Take each feature's preference from this field.",
                     .value = bind::text(options.preference_field)}},
       .labeling =
           {{.name = "memberships",
             .placeholder = "NAME",
             .help = "With MAFIA, also list every class whose rule holds, in a field of this name.",
             .value = bind::text(options.memberships)}},
       .input = {{"What to cluster by", sample_options(options)},
                 {"Input", declare_options(options.vector)}},
       .output = declare_options(options.layer) + output_options(options)});
}

void require_consistent(const FeaturesOptions& options) {
  require_consistent(options, options.weights);
  require_consistent_table(options);
  const Metric metric = options.metric();
  if (!options.preference_field.empty()) {
    refuse_beside("--preference-field",
                  {{"-k", options.fit.k.has_value()},
                   {"--preference", options.fit.affinity.preference.has_value()},
                   {"--preference-quantile", options.fit.affinity.quantile.has_value()}});
  }
  if (!options.categorical.empty() && metric != Metric::kGower) {
    throw UsageError("--categorical needs --metric gower");
  }
  if (options.fields.empty()) {
    refuse_beside(
        "location alone; add --fields",
        {{"--location-weight", options.location_weight.has_value()},
         {"--weights", !options.weights.empty()},
         {"--scale", options.scale == ScaleMode::kStandard || options.scale == ScaleMode::kRange},
         {"--pca", options.pca.has_value()},
         {fmt::format("--metric {}", name_of(metric, kMetricNames)),
          metric == Metric::kAngle || metric == Metric::kGower}});
  } else if (options.location_weight) {
    refuse_beside("--location-weight", {{"--pca", options.pca.has_value()},
                                        {"--metric angle", metric == Metric::kAngle}});
  } else if (metric == Metric::kGreatCircle) {
    throw UsageError("--metric great-circle is for location; leave --fields out");
  }
}

}  // namespace geocluster
