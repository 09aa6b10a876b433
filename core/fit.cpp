#include "geocluster/core/fit.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/mafia/mafia_fit.hpp"
#include "geocluster/core/pairwise/pairwise_fit.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostDistinctClasses = 32;
constexpr std::size_t kDistinctClassSamples = 4096;
constexpr std::size_t kDistinctClassRestarts = 3;

class Fitter {
 public:
  Fitter(const FitPlan& plan, const FitData& data)
      : plan_(plan),
        data_(data),
        all_(data.space.statistics().count),
        sample_(data.drawn.slice(0, plan.sample_size > 0 ? plan.sample_size : plan.drawn_size)),
        sample_space_(data.space.of(sample_)) {}

  Fit run(const Progress& progress) && {
    fit_.k = plan_.k.low;
    const double choosing = plan_.k.is_choice() ? 0.5 : 0;
    if (plan_.k.is_choice()) {
      KChoice choice =
          choose_k(plan_, sample_space_, sample_, data_.device, progress.part(0, choosing));
      fit_.k = choice.k;
      fit_.candidates = std::move(choice.candidates);
    }
    if (plan_.given_centers) fit_.last_stage.centers = *plan_.given_centers;
    if (is_pairwise(plan_.options.method)) {
      fit_pairwise(plan_, data_, fit_, progress.part(choosing, 1));
    } else if (plan_.options.method == Method::kIsodata) {
      fit_isodata(progress.part(choosing, 1));
    } else {
      fit_kmeans(progress.part(choosing, 1));
    }
    return std::move(fit_);
  }

 private:
  LloydResult search(const Progress& progress) {
    const SearchPlan plan = plan_.search(fit_.k, sample_.count, sample_.bands);
    if (!plan_.given_centers) fit_.restarts = plan.restarts;
    return search_centers(plan, sample_space_, sample_, data_.device, progress);
  }

  SampleStore sample_store() const { return {sample_, device_for(sample_, fit_.k, data_.device)}; }
  Centers take_centers() { return std::move(fit_.last_stage.centers); }

  void end_stage(LloydResult result, std::uint64_t samples) {
    fit_.last_stage = std::move(result);
    fit_.fitted_samples = samples;
  }

  void fit_kmeans(const Progress& progress) {
    if (!plan_.given_centers) {
      end_stage(search(progress.part(0, 0.5)), sample_.count);
    } else if (plan_.sample_size > 0) {
      SampleStore store = sample_store();
      end_stage(lloyd(store, sample_space_, take_centers(), fit_.k, plan_.on_sample,
                      progress.part(0, 0.5)),
                sample_.count);
    }
    // A sample can miss rare values, and then only the whole data can fill all k clusters.
    const bool lacks_clusters = fit_.last_stage.centers.size() < fit_.k;
    if (fit_.fitted_samples < all_ && (plan_.on_all || lacks_clusters)) {
      end_stage(lloyd(data_.store, data_.space, take_centers(), fit_.k,
                      plan_.on_all.value_or(plan_.on_sample), progress.part(0.5, 1)),
                all_);
    }
  }

  /// The centres of the sample's distinct classes, if it has from half to twice k of them.
  std::optional<Centers> find_distinct_classes(const Progress& progress) const {
    if (fit_.k > kMostDistinctClasses) return std::nullopt;
    // Two distinct parts, such as land and water, are no reason to map fewer classes than asked.
    const ClassRange range{std::max<std::size_t>(3, divide_up(fit_.k, 2)), 2 * fit_.k};
    const SampleView part = sample_.slice(0, kDistinctClassSamples);
    std::optional<Centers> found;
    for (FitOfK& clustering : fit_each_k(plan_, range, kDistinctClassRestarts,
                                         sample_space_.of(part), part, data_.device, progress)) {
      if (clustering.distinct) found = std::move(clustering.centers);
    }
    return found;
  }

  /// k-means on the sample gives the start, if none is given, and the default thresholds.
  IsodataRules start_isodata(const Progress& progress) {
    const IsodataOptions& options = plan_.options.isodata;
    if (!plan_.given_centers) fit_.last_stage.centers = search(progress).centers;
    Thresholds usual;
    if (options.needs_pilot()) {
      const std::optional<Centers> distinct = find_distinct_classes(progress.part(0, 0));
      const auto of_k = [&] {
        return plan_.given_centers ? search(progress).centers : fit_.last_stage.centers;
      };
      usual = thresholds_keeping(distinct ? *distinct : of_k(), distinct.has_value(), sample_space_,
                                 sample_);
    }
    IsodataRules rules =
        isodata_rules(options, fit_.k, all_, usual, data_.measure.length_unit, data_.weight_unit);
    if (plan_.k.is_choice()) {
      std::tie(rules.min_clusters, rules.max_clusters) = std::pair(plan_.k.low, plan_.k.high);
    }
    return rules;
  }

  void fit_isodata(const Progress& progress) {
    IsodataCourse& course = fit_.isodata.emplace();
    course.rules = start_isodata(progress.part(0, 0.4));
    const auto stage = [&](SampleStore& store, const SampleSpace& space, bool reshapes,
                           const StoppingRule& stop, const Progress& own) {
      const std::uint64_t samples = space.statistics().count;
      IsodataRules rules = course.rules;
      rules.min_size *= static_cast<double>(samples) / static_cast<double>(all_);
      rules.reshapes = reshapes;
      IsodataResult result = isodata(store, space, take_centers(), rules, stop, own);
      course.cycled = course.cycled || result.cycled;
      if (reshapes) course.cut_short = !result.last.converged && stop.max_iterations > 0;
      (samples < all_ ? course.on_sample : course.on_all) = std::move(result.events);
      end_stage(std::move(result.last), samples);
    };

    if (plan_.sample_size > 0) {
      SampleStore store = sample_store();
      stage(store, sample_space_, true, plan_.on_sample, progress.part(0.4, 0.6));
    }
    if (fit_.fitted_samples < all_ && plan_.on_all) {
      // A few finishing passes are too few for a split to settle.
      const bool reshapes = plan_.sample_size == 0 || (plan_.options.sample && !course.cycled);
      stage(data_.store, data_.space, reshapes, *plan_.on_all, progress.part(0.6, 1));
    }
  }

  const FitPlan& plan_;
  const FitData& data_;
  std::uint64_t all_;
  SampleView sample_;
  SampleSpace sample_space_;
  Fit fit_;
};

}  // namespace

void Fit::count_in(double weight_unit) {
  const auto convert = [&](std::uint64_t& count) {
    count = static_cast<std::uint64_t>(
        std::min(std::ceil(static_cast<double>(count) * weight_unit), 0x1p63));
  };
  std::ranges::for_each(last_stage.changes, convert);
  if (!isodata) return;
  isodata->rules.min_size *= weight_unit;
  for (IsodataEvent& event : isodata->on_all) convert(event.samples);
}

Fit fit_clusters(const FitPlan& plan, const FitData& data, const Progress& progress) {
  if (plan.options.method == Method::kMafia) return mafia::fit_mafia(plan, data, progress);
  return Fitter(plan, data).run(progress);
}

}  // namespace geocluster
