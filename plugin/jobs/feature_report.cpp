#include "geocluster/plugin/jobs/feature_report.hpp"

#include <fmt/format.h>

#include "geocluster/plugin/jobs/fit_notes.hpp"

namespace geocluster {
namespace {

/// x and y in the layer's coordinates, if there is a location, and then the attributes.
Json center_of(const LegendEntry& entry, const FeatureSamples& samples,
               const FeatureLabels& labels) {
  Json center = Json::array();
  if (const std::optional<Point>& place = labels.places[entry.cluster]; place && samples.locator) {
    center = {place->x, place->y};
  }
  std::size_t b = samples.location.bands();
  for (const ModelBand& band : samples.table.attributes) {
    const double value = entry.center[b++];
    center.push_back(band.categories.empty() ? Json(value) : Json(band.category(value)));
  }
  return center;
}

}  // namespace

void note_outcome(const FeaturesOptions& options, const FeatureSamples& samples, Report& report) {
  const auto note = [&](std::uint64_t count, const char* cause) {
    if (count > 0) {
      report.notes.push_back(
          fmt::format("{} feature(s) {}, and were written with no cluster", count, cause));
    }
  };
  const DroppedFeatures& dropped = samples.table.dropped;
  note(dropped.no_location, "have no location");
  note(dropped.null_value, "lack a value that is needed");
  note(dropped.unreachable, "reach no centre by --distances");
  if (options.model.empty() && options.scale == ScaleMode::kAuto &&
      report.model.preprocessing.scale() == ScaleMode::kStandard) {
    report.notes.emplace_back("each field was standardised; --scale none keeps them as they are");
  }
  note_fit(options, "features", report);
}

Json to_json(const Report& report, const FeatureSamples& samples, const FeatureLabels& labels,
             const FeatureOutputs& outputs) {
  const FeatureTable& table = samples.table;
  Json fields = Json::array();
  for (const ModelBand& band : table.attributes) fields.push_back(band.name);
  Json json = to_json(
      report, {{"location", name_of(samples.location.kind, kLocationNames)},
               {"fields", fields},
               {"cluster_field", outputs.cluster_field},
               {"distance_field", report.model.has_rules() ? Json() : Json(outputs.distance_field)},
               {"features", table.features},
               {"dropped",
                {{"no_location", table.dropped.no_location},
                 {"null_value", table.dropped.null_value},
                 {"unreachable", table.dropped.unreachable}}}});
  if (samples.distances) json["metric"] = "table";
  for (std::size_t c = 0; c < report.classes.size(); ++c) {
    const LegendEntry& entry = report.classes[c];
    Json& own = json["classes"][c];
    own.erase("area_m2");
    own["center"] = center_of(entry, samples, labels);
    if (!table.weights.empty()) own["weight"] = labels.weights[entry.cluster];
    if (!labels.representatives.empty()) {
      own["row"] = table.positions[labels.representatives[entry.cluster]];
    }
  }
  return json;
}

}  // namespace geocluster
