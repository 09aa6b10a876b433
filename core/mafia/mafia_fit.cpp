#include "geocluster/core/mafia/mafia_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/mafia/dense_units.hpp"
#include "geocluster/core/mafia/hills.hpp"
#include "geocluster/core/mafia/slices.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {
namespace {

using std::to_string;

/// Of a hill, what a dense unit must hold. The more clusters share a hill, the less each has.
constexpr std::array kHillShares{0.8, 0.4, 0.2, 0.1, 0.05};
/// The search among hills may take this part of the work that the paper's grid may.
constexpr std::uint64_t kHillWorkDivisor = 32;
/// The work whose memory is always set aside.
constexpr std::uint64_t kFreeWork = MafiaOptions().most_work / kHillWorkDivisor;
constexpr ClassRange kUsualSlices{2, 8};
/// In nats per sample: a difference of scores that leaves no doubt.
constexpr double kClearGain = 0.5;

/// Weighted samples are drawn many times over, but are evidence only once (Kish's effective size).
double independence_of(const SampleView& weighted, double drawn) {
  if (weighted.weights == nullptr) return 1;
  double sum = 0;
  double squares = 0;
  for (const double weight : std::span(weighted.weights, weighted.count)) {
    sum += weight;
    squares += weight * weight;
  }
  return std::min(1.0, sum * sum / squares / drawn);
}

Windows scaled(Windows windows, double factor) {
  for (Window& window : windows) window.threshold *= factor;
  return windows;
}

class Fitter {
 public:
  Fitter(const FitPlan& plan, const FitData& data, SampleStore& store, const Statistics& statistics)
      : options_(plan.options.mafia),
        k_(plan.k),
        data_(data),
        store_(store),
        statistics_(statistics),
        pilot_(data.drawn.slice(0, pilot_size(data.drawn.bands))),
        pilot_store_(pilot_, already_started(cpu::make_device())),
        pilot_share_(static_cast<double>(pilot_.count) / static_cast<double>(statistics.count)),
        chance_{pilot_.bands,
                independence_of(data.features, static_cast<double>(statistics.count))} {}

  Outcome follow_paper(const Progress& progress) {
    PaperGrid grid;
    grid.alpha = options_.alpha.value_or(grid.alpha);
    grid.beta = options_.beta.value_or(grid.beta);
    grid.bins = static_cast<std::uint32_t>(options_.bins.value_or(grid.bins));
    grid.windows = static_cast<std::uint32_t>(options_.windows.value_or(grid.windows));
    grid.uniform_windows =
        static_cast<std::uint32_t>(options_.uniform_windows.value_or(grid.uniform_windows));
    const Windows windows =
        paper_windows(histograms(grid.bins, false, progress.part(0, 0.2)), grid, chance_);

    Outcome outcome =
        search(store_, windows, affordable(options_.most_work), progress.part(0.2, 1));
    require_within_limits(outcome);
    outcome.grid = Grid::kPaper;
    outcome.density = grid.alpha;
    return outcome;
  }

  /// Takes the hills or the slices, whichever describe the pilot better.
  Outcome choose_grid(const Progress& progress) {
    const std::vector<Histogram> all = histograms(PaperGrid().bins, true, progress.part(0, 0.3));
    const Pilot pilot(pilot_, all);
    const Hills hills = find_hills(all, chance_);
    const Trial of_hills = try_hills(pilot, hills.windows, progress.part(0.3, 0.4));
    Trial of_slices = try_slices(pilot, all, hills, !of_hills.outcome.rules.empty());
    if (prefers(of_slices, of_hills)) {
      of_slices.outcome.met_limit = of_hills.outcome.met_limit;
      return std::move(of_slices.outcome);
    }
    if (pilot_share_ == 1 || of_hills.outcome.rules.empty()) return of_hills.outcome;

    Outcome on_all = search(store_, scaled(hills.windows, of_hills.outcome.density), hill_work(),
                            progress.part(0.4, 1));
    on_all.density = of_hills.outcome.density;
    return on_all.met_limit ? of_hills.outcome : on_all;
  }

 private:
  struct Trial {
    Outcome outcome;
    double score = 0;
  };

  std::vector<Histogram> histograms(std::uint32_t bins, bool skips_outliers,
                                    const Progress& progress) {
    std::vector<Binning> binnings(pilot_.bands);
    parallel_each(binnings.size(), [&](std::size_t b) {
      binnings[b] = Binning(pilot_, static_cast<std::uint32_t>(b), statistics_.bands[b], bins,
                            skips_outliers);
    });
    return measure_histograms(store_, binnings, progress);
  }

  Outcome search(SampleStore& store, const Windows& windows, std::uint64_t most_work,
                 const Progress& progress) const {
    const DenseUnits units = find_dense_units(store, pilot_.type, windows, most_work, progress);
    Outcome outcome{select(connect(units.terminal, windows), windows, pilot_,
                           k_.high > 0 ? k_.high : kMaxClusters, options_.keeps_redundant)};
    outcome.passes = units.passes;
    outcome.work = units.work;
    outcome.met_limit = !units.is_complete;
    return outcome;
  }

  std::uint64_t affordable(std::uint64_t work) const {
    return std::min(work, data_.spare_bytes / kBytesPerStep + kFreeWork);
  }

  /// It decides the result, so the memory for it is asked for rather than done without.
  std::uint64_t hill_work() const {
    const std::uint64_t work = options_.most_work / kHillWorkDivisor;
    if (affordable(work) < work) throw too_little_memory(work);
    return work;
  }

  Error too_little_memory(std::uint64_t work) const {
    return Error{"the search for dense units needs up to " +
                 to_string(divide_up((work - affordable(work)) * kBytesPerStep, kMebibyte)) +
                 "M more memory; raise --memory by that, or lower --max-work"};
  }

  void require_within_limits(const Outcome& outcome) const {
    if (outcome.met_limit && outcome.work <= options_.most_work) {
      throw too_little_memory(options_.most_work);
    }
    if (outcome.met_limit) {
      throw Error("the search for dense units reached its limit of " +
                  to_string(options_.most_work) + " steps at " + to_string(outcome.passes + 2) +
                  " dimensions, as it does where many are correlated; leave out the paper's "
                  "parameters to have the grid chosen from the data, or raise --alpha, choose "
                  "fewer bands or fields, or raise --max-work");
    }
    if (outcome.surplus > 0 && k_.high == 0) {
      throw Error("there are more than " + to_string(kMaxClusters) +
                  " clusters; leave out --keep-redundant, or keep the largest with -k");
    }
  }

  Trial try_hills(const Pilot& pilot, const Windows& hills, const Progress& progress) {
    Trial best;
    for (const double share : kHillShares) {
      Trial trial{search(pilot_store_, scaled(hills, share * pilot_share_), hill_work(), progress)};
      if (trial.outcome.met_limit) {
        best.outcome.met_limit = true;
        break;
      }
      trial.outcome.density = share;
      trial.score = pilot.score(trial.outcome.rules);
      // A lower share may add bands to the same clusters, which hardly moves the score.
      const double slack = 0.02 * std::abs(best.score) + 0.01;
      const bool adds_clusters = trial.outcome.rules.size() > best.outcome.rules.size();
      if (best.outcome.rules.empty() ||
          trial.score > best.score + (adds_clusters ? slack : -slack)) {
        best = std::move(trial);
      } else if (trial.score < best.score - kClearGain) {
        break;
      }
    }
    return best;
  }

  Trial try_slices(const Pilot& pilot, const std::vector<Histogram>& histograms, const Hills& hills,
                   bool has_rival) const {
    std::vector<std::uint32_t> bands = hills.uneven_bands;
    for (std::uint32_t b = 0; hills.uneven_bands.empty() && b < histograms.size(); ++b) {
      if (histograms[b].bins().count > 0) bands.push_back(b);
    }
    ClassRange wanted = k_;
    // With no hills to tell the number of classes, a plain slope is cut into the usual number.
    if (k_.high == 0)
      wanted = {has_rival || hills.uneven_bands.empty() ? kUsualSlices.low : kUsualSlices.high,
                kUsualSlices.high};
    wanted = {std::min(wanted.low, kMaxSlices), std::min(wanted.high, kMaxSlices)};
    Trial trial;
    trial.outcome.grid = Grid::kSlices;
    trial.outcome.rules = find_slices(pilot, histograms, bands, wanted);
    trial.score = pilot.score(trial.outcome.rules);
    // Bands that are each uniform are noise, unless they plainly go together.
    const double rows = static_cast<double>(statistics_.count) * chance_.independence;
    const double by_chance = 4 * static_cast<double>(pilot_.bands * wanted.high) / rows;
    if (hills.uneven_bands.empty() && trial.score < 0.1 + by_chance) trial.outcome.rules.clear();
    return trial;
  }

  bool prefers(const Trial& slices, const Trial& hills) const {
    const std::size_t found = hills.outcome.rules.size();
    if (slices.outcome.rules.empty() || found == 0) return !slices.outcome.rules.empty();
    const bool is_short = found < k_.low && found < slices.outcome.rules.size();
    return slices.score > hills.score + (is_short ? -kClearGain : 0.1);
  }

  const MafiaOptions& options_;
  ClassRange k_;
  const FitData& data_;
  SampleStore& store_;
  const Statistics& statistics_;
  SampleView pilot_;
  SampleStore pilot_store_;
  double pilot_share_;
  Chance chance_;
};

/// The mean of all, moved into each cluster, and last as it is. They serve classes that no sample
/// falls in; the others take the means of their members.
Centers stand_in_centers(const std::vector<Rule>& rules, const Statistics& statistics) {
  std::vector<double> mean(statistics.bands.size());
  for (std::size_t b = 0; b < mean.size(); ++b) mean[b] = statistics.mean(b);
  Centers centers(mean.size());
  for (const Rule& rule : rules) {
    std::vector<double> center = mean;
    for (const Range& range : rule.front()) center[range.band] = (range.low + range.high) / 2;
    centers.push_back(center);
  }
  centers.push_back(mean);
  return centers;
}

Fit fit_on(SampleStore& store, const Statistics& statistics, const FitPlan& plan,
           const FitData& data, const Progress& progress) {
  Fitter fitter(plan, data, store, statistics);
  Fit fit;
  fit.mafia = plan.options.mafia.follows_paper() ? fitter.follow_paper(progress)
                                                 : fitter.choose_grid(progress);
  fit.k = plan.k.is_choice() ? 0 : plan.k.low;
  fit.fitted_samples = statistics.count;
  fit.last_stage.centers = stand_in_centers(fit.mafia->rules, statistics);
  fit.last_stage.converged = true;
  return fit;
}

}  // namespace

Fit fit_mafia(const FitPlan& plan, const FitData& data, const Progress& progress) {
  // Bitmaps know no weights, but samples were drawn as often as theirs ask.
  if (plan.sample_size == 0 && data.features.weights == nullptr) {
    return fit_on(data.store, data.space.statistics(), plan, data, progress);
  }
  const SampleView sample =
      data.drawn.slice(0, plan.sample_size > 0 ? plan.sample_size : plan.drawn_size);
  SampleStore store(sample, data.device);
  FitData sampled = data;
  sampled.drawn = sample;
  return fit_on(store, Statistics(sample), plan, sampled, progress);
}

std::size_t more_bytes(const MafiaOptions& options) {
  const std::uint64_t work = options.most_work / (options.follows_paper() ? 1 : kHillWorkDivisor);
  return (std::max(work, kFreeWork) - kFreeWork) * kBytesPerStep;
}

std::size_t least_bytes(std::size_t bands) {
  return kFreeWork * kBytesPerStep +
         bands * (pilot_size(bands) * sizeof(float) + 4 * PaperGrid().bins * sizeof(std::uint64_t));
}

}  // namespace geocluster::mafia
