#include "geocluster/plugin/jobs/report.hpp"

#include <algorithm>

#include "geocluster/plugin/model/colors.hpp"
#include "geocluster/plugin/model/rules.hpp"

namespace geocluster {
namespace {

Json classes_of(const Report& report) {
  Json classes = Json::array();
  for (const LegendEntry& entry : report.classes) {
    classes.push_back({{"id", entry.id},
                       {"name", entry.name},
                       {"color", to_hex(entry.color)},
                       {"count", entry.count},
                       {"area_m2", or_null(entry.area)},
                       {"center", entry.center}});
    if (!report.model.has_rules()) continue;
    classes.back().update(to_json(report.model.classes[entry.cluster].rule, report.model.bands));
    classes.back()["priority"] = entry.cluster + 1;
  }
  return classes;
}

Json candidates_of(const Report& report) {
  const double to_all =
      static_cast<double>(report.samples) * report.length_unit * report.length_unit;
  Json candidates = Json::array();
  for (const Candidate& candidate : report.fit.candidates) {
    candidates.push_back({{"k", candidate.k},
                          {"silhouette", candidate.silhouette},
                          {"calinski_harabasz", candidate.calinski_harabasz},
                          {"davies_bouldin", candidate.davies_bouldin},
                          {"squared_error", candidate.mean_squared_error * to_all}});
  }
  return candidates;
}

Json to_json(const IsodataEvent& event, const char* stage, const Report& report) {
  constexpr std::array kKindNames{"deletion", "split", "merge"};
  Json json{{"type", name_of(event.kind, kKindNames)},
            {"stage", stage},
            {"iteration", event.iteration},
            {"samples", event.samples}};
  if (event.kind == IsodataEvent::Kind::kMerge) {
    json["distance"] = event.length * report.length_unit;
  }
  if (event.kind == IsodataEvent::Kind::kSplit) {
    json["deviation"] = event.length * report.length_unit;
    if (report.variance_shares.empty()) {
      json["band"] = report.model.bands[event.band].number;
    } else {
      json["component"] = event.band + 1;
    }
  }
  json["classes_after"] = event.clusters_after;
  return json;
}

Json to_json(const IsodataCourse& course, const Report& report) {
  Json events = Json::array();
  for (const IsodataEvent& event : course.on_sample) {
    events.push_back(to_json(event, "sample", report));
  }
  for (const IsodataEvent& event : course.on_all) events.push_back(to_json(event, "all", report));
  const IsodataRules& rules = course.rules;
  return {{"min_classes", rules.min_clusters},
          {"max_classes", rules.max_clusters},
          {"min_class_size", static_cast<std::uint64_t>(rules.min_size)},
          {"split_deviation", rules.split_deviation * report.length_unit},
          {"split_offset", rules.split_offset},
          {"merge_distance", rules.merge_distance * report.length_unit},
          {"max_merges", rules.max_merges},
          {"cycled", course.cycled},
          {"events", events}};
}

Json to_json(const PairwiseCourse& course) {
  return {{"fit", course.is_exact ? "exact" : "sampled"},
          {"distinct", course.distinct},
          {"sample", course.is_exact ? Json() : Json(course.sample_size)},
          {"preference", or_null(course.preference)},
          {"aid", name_of(course.aid, kAidNames)}};
}

Json to_json(const mafia::Outcome& outcome) {
  using enum mafia::Grid;
  return {{"grid", name_of(outcome.grid, mafia::kGridNames)},
          {"alpha", outcome.grid == kPaper ? Json(outcome.density) : Json()},
          {"hill_share",
           outcome.grid == kHills && !outcome.rules.empty() ? Json(outcome.density) : Json()},
          {"work", outcome.work},
          {"met_limit", outcome.met_limit},
          {"redundant", outcome.redundant},
          {"surplus", outcome.surplus}};
}

}  // namespace

Json to_json(const StageSeconds& seconds) {
  return {{"read", seconds.read},
          {"fit", seconds.fit},
          {"label", seconds.label},
          {"write", seconds.write},
          {"total", seconds.total}};
}

std::uint64_t Report::unclustered() const {
  return std::ranges::max_element(classes, {}, &LegendEntry::cluster)->count;
}

double Report::objective() const {
  if (model.has_rules()) return static_cast<double>(samples - unclustered());
  if (model.method != Method::kAffinity) return distance_sum;
  return (fit.pairwise ? fit.pairwise->preference_sum : 0) - distance_sum;
}

Json to_json(const Report& report, const Json& own) {
  const Model& model = report.model;
  const Fit& fit = report.fit;
  const bool fitted = report.model_file.empty();
  const bool cut_short = fit.isodata && fit.isodata->cut_short;
  Json json{{"model", fitted ? Json() : Json(report.model_file)},
            {"method", name_of(model.method, kMethodNames)},
            {"device", report.device},
            {"threads", report.threads},
            {"seed", report.seed},
            {"scale", name_of(model.preprocessing.scale(), kScaleNames)},
            {"metric", name_of(model.preprocessing.metric, kMetricNames)},
            {"pca_variance", report.variance_shares},
            {"labeling", name_of(model.rule.labeling, kLabelingNames)}};
  json.update(own);
  json.update(Json{{"samples", report.samples},
                   {"rejected", report.rejected},
                   {"k", fit.k > 0 ? fit.k : model.classes.size() - (model.has_rules() ? 1 : 0)},
                   {"candidates", candidates_of(report)},
                   {"elbow", fit.candidates.empty() ? Json() : Json(elbow_of(fit.candidates).k)},
                   {"fitted_samples", fit.fitted_samples},
                   {"restarts", fit.restarts},
                   {"iterations", fit.mafia ? fit.mafia->passes : fit.last_stage.changes.size()},
                   {"converged", !fitted || (fit.last_stage.converged && !cut_short)},
                   {"changes", fit.last_stage.changes},
                   {"isodata", fit.isodata ? to_json(*fit.isodata, report) : Json()},
                   {"pairwise", fit.pairwise ? to_json(*fit.pairwise) : Json()},
                   {"mafia", fit.mafia ? to_json(*fit.mafia) : Json()},
                   {"objective", report.objective()},
                   {"classes", classes_of(report)},
                   {"notes", report.notes},
                   {"seconds", to_json(report.seconds)}});
  return json;
}

}  // namespace geocluster
