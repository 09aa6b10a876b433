#include "geocluster/core/pairwise/pairwise_fit.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "geocluster/core/pairwise/preference.hpp"

namespace geocluster {
namespace {

// By default a raster's class must save this share of what a single class would cost.
constexpr double kLeastShareOfClass = 0.003;
// So few values, if they repeat, are classes already.
constexpr std::size_t kFewValues = 16;

bool are_few_and_repeated(const Points& points) {
  return points.size() <= kFewValues &&
         std::ranges::all_of(points.indices(), [&](PointIndex i) { return points[i].repeats > 1; });
}

/// Of one cluster around `center`, with the farthest 1% of the points brought in to the rest.
double cost_without_outliers(const Points& points, PointIndex center) {
  std::vector<float> costs(points.size());
  for (PointIndex i = 0; i < points.size(); ++i) costs[i] = points.between(i, center);
  std::vector<float> sorted = costs;
  std::ranges::sort(sorted);
  const double most = sorted[sorted.size() - 1 - sorted.size() / 100];
  double sum = 0;
  for (PointIndex i = 0; i < points.size(); ++i) {
    sum += points[i].weight * std::min<double>(costs[i], most);
  }
  return sum;
}

SampleView samples_for(const FitPlan& plan, const FitData& data) {
  if (!plan.of_pixels) return data.features;
  return plan.options.method == Method::kAffinity ? data.drawn.slice(0, plan.sample_size)
                                                  : data.drawn;
}

class PairwiseFitter {
 public:
  PairwiseFitter(const FitPlan& plan, const FitData& data, Fit& fit)
      : plan_(plan),
        options_(plan.options),
        data_(data),
        fit_(fit),
        course_(fit.pairwise.emplace()),
        samples_(samples_for(plan, data)),
        points_(samples_, data.measure, data.preferences) {
    course_.distinct = points_.size();
    const bool saw_all = !plan.of_pixels || samples_.count == data.space.statistics().count;
    course_.is_exact = saw_all && points_.size() <= plan.sample_size;
    course_.sample_size = course_.is_exact ? 0 : std::min(plan.sample_size, samples_.count);
    fit.fitted_samples = samples_.count;
  }

  void fit_medoids(const Progress& progress) {
    MedoidPlan plan{.k = fit_.k,
                    .algorithm = options_.medoids.algorithm,
                    .seed = options_.seed,
                    .restarts = options_.restarts,
                    .sample_size = plan_.sample_size,
                    .start = given_medoids()};
    plan.max_iterations = options_.max_iterations.value_or(plan.max_iterations);
    MedoidFit found = geocluster::fit_medoids(points_, plan, data_.device, progress);
    fit_.restarts = found.restarts;
    if (plan_.given_centers) course_.sample_size = 0;
    conclude(points_, found.medoids.points, found.medoids.converged,
             std::move(found.medoids.swaps));
  }

  void fit_affinity(const Progress& progress) {
    // Similarities count weights, and each point that is drawn counts as an average sample.
    if (points_.size() <= plan_.sample_size) {
      propagate(points_, data_.weight_unit, progress);
      return;
    }
    PointSample sample =
        draw_points(points_, plan_.sample_size, stream_of(options_.seed, Stream::kSampling));
    add_preferred(sample);
    fit_.fitted_samples = plan_.sample_size;
    propagate(points_.select(sample.chosen, sample.draws), data_.weight_unit * mean_weight(points_),
              progress);
  }

 private:
  static std::size_t samples_in(const Points& points) {
    std::size_t samples = 0;
    for (PointIndex i = 0; i < points.size(); ++i) samples += points[i].repeats;
    return samples;
  }

  static double mean_weight(const Points& points) {
    return static_cast<double>(points.total_weight()) / static_cast<double>(samples_in(points));
  }

  /// The points nearest to the given centres, each taken once.
  std::vector<PointIndex> given_medoids() const {
    std::vector<PointIndex> medoids;
    for (std::size_t j = 0; plan_.given_centers && j < plan_.given_centers->size(); ++j) {
      const std::vector<double> distances =
          own_distances(samples_, std::vector(samples_.count, static_cast<Label>(j)),
                        *plan_.given_centers, data_.measure.weights);
      const PointIndex nearest = std::ranges::min(points_.indices(), {}, [&](PointIndex point) {
        return distances[points_[point].sample];
      });
      if (!std::ranges::contains(medoids, nearest)) medoids.push_back(nearest);
    }
    return medoids;
  }

  /// The points that are preferred above most others must not be missed by the draw.
  void add_preferred(PointSample& sample) const {
    if (data_.preferences.empty()) return;
    const auto preference = [&](PointIndex i) { return data_.preferences[points_[i].sample]; };
    std::vector<PointIndex> ranked = points_.indices();
    std::ranges::stable_sort(ranked, std::greater(), preference);
    const double usual = preference(ranked[ranked.size() / 2]);
    const auto drawn = static_cast<std::ptrdiff_t>(sample.chosen.size());
    for (const PointIndex point : std::span(ranked).first(plan_.sample_size / 10)) {
      if (preference(point) > usual &&
          !std::binary_search(sample.chosen.begin(), sample.chosen.begin() + drawn, point)) {
        sample.chosen.push_back(point);
        sample.draws.push_back(1);
      }
    }
  }

  /// About the preference that gives k exemplars: what a k-th medoid saves.
  double guess_preference(const Points& points, const Progress& progress) const {
    if (fit_.k >= points.size()) return 0;
    const MedoidPlan plan{.k = fit_.k, .seed = options_.seed, .restarts = 1};
    return -best_of_restarts(points, plan, data_.device, progress).medoids.loss /
           static_cast<double>(fit_.k);
  }

  double usual_preference(const Points& points, const Affinity& affinity,
                          const Progress& progress) const {
    const std::optional<double> quantile = options_.affinity.quantile;
    if (!quantile && are_few_and_repeated(points)) return 0;
    if (!quantile && plan_.of_pixels) {
      return -kLeastShareOfClass * cost_without_outliers(points, affinity.center());
    }
    return mean_weight(points) * similarity_quantile(points_, quantile,
                                                     stream_of(options_.seed, Stream::kQuantile),
                                                     progress);
  }

  void propagate(const Points& points, double weight_unit, const Progress& progress) {
    AffinityRules rules{.seed = options_.seed};
    rules.damping = options_.affinity.damping.value_or(rules.damping);
    rules.max_iterations = options_.max_iterations.value_or(rules.max_iterations);
    rules.stable_iterations = options_.affinity.stable_iterations.value_or(rules.stable_iterations);
    if (options_.max_iterations) rules.most_aid = Aid::kNone;
    const Affinity affinity(points, rules, data_.device, data_.spare_bytes, progress);

    const double unit = points.unit() * weight_unit;
    std::vector<double> preferences(points.size());
    Exemplars exemplars;
    if (fit_.k > 0) {
      PreferenceSearch search =
          search_preference(affinity, points, fit_.k, guess_preference(points, progress), progress);
      exemplars = std::move(search.exemplars);
      course_.preference = search.preference * unit;
      fit_.restarts = search.runs;
    } else {
      if (data_.preferences.empty()) {
        course_.preference = options_.affinity.preference
                                 ? *options_.affinity.preference
                                 : usual_preference(points, affinity, progress) * unit;
      }
      for (PointIndex i = 0; i < points.size(); ++i) {
        preferences[i] = preference_of(points[i]) / unit;
      }
      exemplars = affinity.run(preferences, progress);
    }
    if (exemplars.points.size() > kMaxClusters) {
      throw Error("affinity propagation found " + std::to_string(exemplars.points.size()) +
                  " clusters, and the limit is " + std::to_string(kMaxClusters) +
                  "; lower the preference");
    }
    for (const PointIndex i : exemplars.points) course_.preference_sum += preference_of(points[i]);
    course_.aid = exemplars.aid;
    conclude(points, exemplars.points, exemplars.converged, std::move(exemplars.changes));
  }

  double preference_of(const Points::Entry& point) const {
    return course_.preference ? *course_.preference : data_.preferences[point.sample];
  }

  void conclude(const Points& points, const std::vector<PointIndex>& chosen, bool converged,
                std::vector<std::uint64_t> changes) {
    fit_.last_stage = {Centers(samples_.bands), 0, converged, std::move(changes)};
    for (const PointIndex point : chosen) {
      course_.representatives.push_back(points[point].sample);
      fit_.last_stage.centers.push_back(samples_.at(points[point].sample));
    }
  }

  const FitPlan& plan_;
  const FitOptions& options_;
  const FitData& data_;
  Fit& fit_;
  PairwiseCourse& course_;
  SampleView samples_;
  Points points_;
};

}  // namespace

void fit_pairwise(const FitPlan& plan, const FitData& data, Fit& fit, const Progress& progress) {
  PairwiseFitter fitter(plan, data, fit);
  if (plan.options.method == Method::kMedoids) {
    fitter.fit_medoids(progress);
  } else {
    fitter.fit_affinity(progress);
  }
}

}  // namespace geocluster
