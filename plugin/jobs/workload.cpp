#include "geocluster/plugin/jobs/workload.hpp"

#include <algorithm>

#include "geocluster/plugin/jobs/classify_options.hpp"

namespace geocluster {
namespace {

Workload labeling_work(const ClassifyOptions& options, const LabelRule& rule) {
  Workload work;
  work.measures = (options.distance.empty() ? 0 : 1) + (options.confidence.empty() ? 0 : 1);
  work.refines = work.measures > 0 || rule.labeling != Labeling::kNearest || rule.reject_distance;
  return work;
}

}  // namespace

Workload workload_of(const ClassifyOptions& options, const LabelRule& rule, const FitPlan& plan,
                     std::size_t bands) {
  Workload work = labeling_work(options, rule);
  work.clusters = work.largest_id = plan.most_clusters;
  const std::size_t likely_iterations = plan.given_centers ? 20 : 3;
  work.passes += plan.on_all ? std::min(plan.on_all->max_iterations, likely_iterations) : 0;
  work.drawn = plan.drawn_size;
  const SearchPlan search = plan.search(plan.k.high, plan.drawn_size, bands);
  work.restarts = search.restarts;
  work.restart_samples = search.restart_sample_size;
  work.candidates = plan.k.is_choice() ? plan.k.high - plan.k.low + 1 : 0;
  work.squares = options.fit.method == Method::kIsodata;
  if (options.projects()) {
    work.projected =
        options.pca.value_or(0) >= 1 ? static_cast<std::size_t>(options.pca.value_or(0)) : bands;
  }
  work.covariances = (options.needs_covariances() ? plan.most_clusters : 0) + (options.pca ? 1 : 0);
  return work;
}

Workload workload_of(const ClassifyOptions& options, const Model& model) {
  Workload work = labeling_work(options, model.rule);
  work.clusters = work.covariances = model.classes.size();
  work.largest_id = model.largest_id();
  work.projected = model.preprocessing.projects() ? model.preprocessing.feature_count() : 0;
  return work;
}

}  // namespace geocluster
