#include "geocluster/plugin/jobs/features_options.hpp"

#include <fmt/format.h>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

OptionTable sample_options(FeaturesOptions& options) {
  const OptionTable for_fit{
      {.name = "location-weight",
       .placeholder = "F",
       .label = "Share of location beside the fields (0 to 1)",
       .help = "Cluster by location as well as by --fields, and give location this share of the "
               "say, from 0 to 1.",
       .value = bind::real(options.location_weight, 0, 1)},
      {.name = "categorical",
       .placeholder = "A,B...",
       .label = "Fields that hold codes",
       .help = "For --metric gower, those of --fields whose numbers are codes. Text is categorical "
               "anyway.",
       .value = bind::words(options.categorical, Subject::kField),
       .modes = kPairwise},
      {.name = "distances",
       .placeholder = "FILE",
       .label = "Table of distances",
       .help = "For kmedoids and affinity, compare features by this table, whose rows are from, to "
               "and distance.",
       .value = bind::text(options.distances, Subject::kFile),
       .modes = kPairwise},
      {.name = "id-field",
       .placeholder = "NAME",
       .label = "Field of the ids in that table",
       .help = "The field that from and to refer to. Default: id.",
       .value = bind::text(options.id_field, Subject::kField),
       .modes = kPairwise}};
  return OptionTable{{.name = "fields",
                      .placeholder = "A,B...",
                      .label = "Fields to cluster by, in place of location",
                      .help = "Cluster by these attributes instead of location. all takes every "
                              "numeric one.",
                      .value = bind::words(options.fields, Subject::kField),
                      .prominence = Prominence::kMain},
                     {.name = "weight-field",
                      .placeholder = "NAME",
                      .label = "Weight field",
                      .help = "Count each feature as many times as this field says.",
                      .value = bind::text(options.weight_field, Subject::kField),
                      .prominence = Prominence::kMain}} +
         only_in(kFitting, tracked(for_fit, options.given_for_fit));
}

OptionTable output_options(FeaturesOptions& options) {
  return {
      {.name = "cluster-field",
       .placeholder = "NAME",
       .label = "Name of the cluster field",
       .help = "Name of the field that gets each feature's cluster.",
       .value = bind::text(options.cluster_field)},
      {.name = "centers",
       .aliases = {"--centres"},
       .placeholder = "FILE",
       .label = "Centres",
       .help = "Also write each cluster's centre, as a point with its size and its fields' values.",
       .value = bind::text(options.centers, Subject::kNewVector),
       .prominence = Prominence::kMain},
      {.name = "hulls",
       .placeholder = "FILE",
       .label = "Convex hulls",
       .help = "Also write each cluster's convex hull, with the same fields.",
       .value = bind::text(options.hulls, Subject::kNewVector),
       .prominence = Prominence::kMain},
  };
}

void require_consistent_table(const FeaturesOptions& options) {
  if (options.distances.empty()) {
    if (!options.id_field.empty()) throw UsageError("--id-field needs --distances");
    return;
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
                     .label = "Preference field",
                     .help = "Take each feature's preference from this field.",
                     .value = bind::text(options.preference_field, Subject::kField)}},
       .labeling =
           {{.name = "memberships",
             .placeholder = "NAME",
             .label = "Name of a field for memberships",
             .help = "With MAFIA, also list every class whose rule holds, in a field of this name.",
             .value = bind::text(options.memberships),
             .modes = kByRules}},
       .input = {{"What to cluster by", sample_options(options)},
                 {"Input", declare_options(options.vector)}},
       .output = declare_options(options.layer) + output_options(options)});
}

void require_consistent(const FeaturesOptions& options) {
  require_consistent(static_cast<const JobOptions&>(options));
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
