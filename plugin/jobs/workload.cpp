#include "geocluster/plugin/jobs/workload.hpp"

#include <algorithm>

#include "geocluster/core/pairwise/messages.hpp"
#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/output/membership_raster.hpp"

namespace geocluster {
namespace {

/// Rules take about the time of this many centres.
constexpr std::size_t kCentersLikeRules = 16;

Workload with_labeling(Workload work, const ClassifyOptions& options, const LabelRule& rule,
                       Method method) {
  work.measures = (options.distance.empty() ? 0 : 1) + (options.confidence.empty() ? 0 : 1);
  work.refines = work.measures > 0 || rule.labeling != Labeling::kNearest || rule.reject_distance ||
                 is_pairwise(method);
  work.flag_bytes = options.memberships.empty() ? 0 : MembershipRaster::kMostClasses / 8;
  return work;
}

void add_pairwise_work(const FitPlan& plan, std::size_t bands, Workload& work) {
  const FitOptions& options = plan.options;
  const std::size_t n = plan.sample_size;
  work.points = plan.drawn_size;
  // In passes over all pairs.
  double passes = options.medoids.algorithm == MedoidAlgorithm::kPam
                      ? 2.0 * static_cast<double>(plan.k.high)
                      : 3;
  if (options.method == Method::kAffinity) {
    passes = plan.k.high > 0 ? 500 : 50;
    work.table_bytes = TiledPoints::bytes_needed(n) + Messages::most_bytes(n);
  }
  work.pair_work = passes * static_cast<double>(n * n) * static_cast<double>(bands + 16);
}

}  // namespace

Workload workload_of(const JobOptions& options, const FitPlan& plan, std::size_t bands) {
  Workload work;
  work.clusters = work.classes = work.largest_id = plan.most_clusters;
  const std::size_t likely_iterations = plan.given_centers ? 20 : 3;
  work.passes += plan.on_all ? std::min(plan.on_all->max_iterations, likely_iterations) : 0;
  work.drawn = plan.drawn_size;
  const SearchPlan search =
      plan.search(std::max<std::size_t>(plan.k.high, 1), plan.drawn_size, bands);
  work.restarts = search.restarts;
  work.restart_samples = search.restart_sample_size;
  work.candidates = plan.k.is_choice() ? plan.k.high - plan.k.low + 1 : 0;
  work.squares = options.fit.method == Method::kIsodata;
  if (options.projects()) {
    work.projected =
        options.pca.value_or(0) >= 1 ? static_cast<std::size_t>(options.pca.value_or(0)) : bands;
  }
  work.covariances = (options.needs_covariances() ? plan.most_clusters : 0) + (options.pca ? 1 : 0);
  if (is_pairwise(options.fit.method)) add_pairwise_work(plan, bands, work);
  if (options.fit.method == Method::kMafia) {
    work.restarts = work.restart_samples = work.candidates = 0;
    work.clusters = kCentersLikeRules;
    work.mafia = mafia::memory_needs(options.fit.mafia, bands);
    work.table_bytes = work.mafia.spare;
  }
  return work;
}

Workload workload_of(const ClassifyOptions& options, const LabelRule& rule, const FitPlan& plan,
                     std::size_t bands) {
  return with_labeling(workload_of(options, plan, bands), options, rule, options.fit.method);
}

Workload workload_of(const ClassifyOptions& options, const Model& model) {
  Workload work = with_labeling({}, options, model.rule, model.method);
  work.classes = model.classes.size();
  work.clusters = model.has_rules() ? kCentersLikeRules : work.classes;
  work.covariances = model.has_rules() ? 0 : work.classes;
  work.largest_id = model.largest_id();
  work.projected = model.preprocessing.projects() ? model.preprocessing.feature_count() : 0;
  return work;
}

}  // namespace geocluster
