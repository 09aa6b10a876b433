#include "geocluster/core/mafia/choose_grid.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "geocluster/core/mafia/hills.hpp"
#include "geocluster/core/mafia/slices.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {
namespace {

/// Of a hill, what a dense unit must hold. The more clusters share a hill, the less each has.
constexpr std::array kHillShares{0.8, 0.4, 0.2, 0.1, 0.05};
constexpr ClassRange kUsualSlices{2, 8};
constexpr ClassRange kMoreSlices{8, 32};
// Differences of scores, in nats per sample.
constexpr double kClassCost = 0.03;
constexpr double kSlightGain = 0.1;
constexpr double kClearGain = 0.3;

struct Trial {
  Outcome outcome;
  double score = 0;

  std::size_t size() const { return outcome.rules.size(); }
  /// Scores within this of its own are as good.
  double slack() const { return 0.02 * std::abs(score) + 0.01; }
};

class Chooser {
 public:
  Chooser(Searcher& searcher, const FitPlan& plan, const Progress& progress)
      : searcher_(searcher),
        k_(plan.k),
        most_work_(most_work(plan.options.mafia)),
        histograms_(searcher.histograms(PaperGrid().bins, true, progress)),
        pilot_(searcher.pilot(), histograms_),
        hills_(find_hills(histograms_, searcher.chance())) {}

  Outcome choose(const Progress& progress) {
    Trial hills;
    Trial slices;
    tbb::parallel_invoke([&] { hills = try_hills(progress.part(0, 0)); },
                         [&] { slices = best_slices(k_.high > 0 ? k_ : kUsualSlices); });
    if (!prefers(slices, hills)) return count_all(hills, progress);
    if (k_.high == 0) slices = with_fitting_count(std::move(slices));
    slices.outcome.met_limit = hills.outcome.met_limit;
    return std::move(slices.outcome);
  }

 private:
  Trial try_hills(const Progress& progress) {
    Trial best;
    bool met_limit = false;
    for (const double share : kHillShares) {
      Trial trial{searcher_.on_pilot(hills_.windows, share, most_work_, progress)};
      met_limit = met_limit || trial.outcome.met_limit;
      if (trial.size() == 0) continue;
      if (trial.outcome.rules == best.outcome.rules) {
        best.outcome.density = std::sqrt(best.outcome.density * share);  // Safer between the two.
        continue;
      }
      trial.outcome.density = share;
      trial.score = pilot_.score(trial.outcome.rules);
      // A lower share may add bands to the same clusters, which hardly moves the score.
      const double margin = trial.size() > best.size() ? best.slack() : -best.slack();
      if (best.size() == 0 || trial.score > best.score + margin) {
        best = std::move(trial);
      } else if (trial.score < best.score - kClearGain) {
        break;
      }
    }
    // Beside a hill that holds nearly everything, a small one is most often a mere ripple.
    if (hills_.has_broad_hill && best.score < kSlightGain) best = {};
    best.outcome.met_limit = met_limit;
    return best;
  }

  Outcome count_all(const Trial& hills, const Progress& progress) {
    if (searcher_.pilot_is_all() || hills.size() == 0) return hills.outcome;
    Outcome all = searcher_.on_all(hills_.windows, hills.outcome.density, most_work_, progress);
    all.density = hills.outcome.density;
    all.met_limit = all.met_limit || hills.outcome.met_limit;
    // A unit that was just short of its threshold may now pass it, and break a cluster up.
    const bool is_worse =
        all.rules.empty() || pilot_.score(all.rules) < hills.score - hills.slack();
    return is_worse ? hills.outcome : all;
  }

  /// One for each number of slices.
  std::vector<Trial> try_slices(ClassRange wanted) const {
    std::vector<std::uint32_t> bands = hills_.uneven_bands;
    for (std::uint32_t b = 0; hills_.uneven_bands.empty() && b < histograms_.size(); ++b) {
      if (histograms_[b].bins().count > 0) bands.push_back(b);
    }
    std::vector<std::vector<Rule>> slicings = find_slices(pilot_, histograms_, bands, wanted);
    std::vector<Trial> trials(slicings.size());
    parallel_each(trials.size(), [&](std::size_t t) {
      trials[t].score = pilot_.score(slicings[t]);
      trials[t].outcome.rules = std::move(slicings[t]);
      trials[t].outcome.grid = Grid::kSlices;
    });
    return trials;
  }

  Trial best_slices(ClassRange wanted) const {
    const std::vector<Trial> trials = try_slices(wanted);
    if (trials.empty()) return {};
    return std::ranges::max(trials, {}, [](const Trial& trial) {
      return trial.score - kClassCost * static_cast<double>(trial.size());
    });
  }

  /// In place of the best of the usual numbers, if that says too little.
  Trial with_fitting_count(Trial usual) const {
    // Where a slope is all there is, no number is better than another.
    if (usual.score < kSlightGain) return best_slices({kUsualSlices.high, kUsualSlices.high});
    if (usual.size() < kUsualSlices.high) return usual;
    // The score of distinct classes rises until each has its slice, and then no further.
    const std::vector<Trial> more = try_slices(kMoreSlices);
    const double best = std::ranges::max_element(more, {}, &Trial::score)->score;
    for (std::size_t t = 1; t + 4 < more.size(); ++t) {
      const double step = more[t].score - more[t - 1].score;
      if (step > kSlightGain && best - more[t].score < step &&
          more[t + 1].score - more[t].score < kSlightGain) {
        return more[t];
      }
    }
    return usual;
  }

  bool prefers(const Trial& slices, const Trial& hills) const {
    if (slices.size() == 0) return false;
    if (hills_.uneven_bands.empty()) {
      // Bands that are each uniform are noise, unless they plainly go together.
      const auto freedom = static_cast<double>(histograms_.size() * slices.size());
      return slices.score > kSlightGain + 4 * freedom / searcher_.evidence();
    }
    const bool is_short = hills.size() < std::min(k_.low, slices.size());
    // In one band, no cut truly gains.
    if (hills_.uneven_bands.size() == 1 && hills.size() > 0 && !is_short) return false;
    if (hills.size() == 0 || slices.score > hills.score + (is_short ? -kClearGain : kClearGain)) {
      return true;
    }
    // In correlated bands more classes always score more, so they must beat as many slices.
    return hills.size() > kUsualSlices.high && k_.high == 0 &&
           best_slices({hills.size(), hills.size()}).score > hills.score + kClearGain;
  }

  Searcher& searcher_;
  ClassRange k_;
  std::uint64_t most_work_;
  std::vector<Histogram> histograms_;
  Pilot pilot_;
  Hills hills_;
};

}  // namespace

Outcome choose_grid(Searcher& searcher, const FitPlan& plan, const Progress& progress) {
  return Chooser(searcher, plan, progress.part(0, 0.4)).choose(progress.part(0.4, 1));
}

}  // namespace geocluster::mafia
