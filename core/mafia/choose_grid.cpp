#include "geocluster/core/mafia/choose_grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "geocluster/core/mafia/hills.hpp"
#include "geocluster/core/mafia/slices.hpp"

namespace geocluster::mafia {
namespace {

/// Of a hill, what a dense unit must hold. The more clusters share a hill, the less each has.
constexpr std::array kHillShares{0.8, 0.4, 0.2, 0.1, 0.05};
constexpr ClassRange kUsualSlices{2, 8};
// Differences of scores, in nats per sample.
constexpr double kSlightGain = 0.1;
constexpr double kClearGain = 0.3;

struct Trial : Outcome {
  double score = 0;
};

/// Scores within this of a trial's are as good.
double slack(const Trial& trial) { return 0.02 * std::abs(trial.score) + 0.01; }

class Chooser {
 public:
  Chooser(Searcher& searcher, const FitPlan& plan, const Progress& progress)
      : searcher_(searcher),
        k_(plan.k),
        most_work_(plan.options.mafia.most_work / kHillWorkDivisor),
        histograms_(searcher.histograms(PaperGrid().bins, true, progress)),
        pilot_(searcher.pilot(), histograms_),
        hills_(find_hills(histograms_, searcher.chance())) {}

  Outcome choose(const Progress& progress) {
    const Trial of_hills = try_hills(progress.part(0, 0));
    Trial of_slices = try_slices(k_.high > 0 ? k_ : kUsualSlices);
    // Where a slope is all there is, no number of slices is better than another.
    if (k_.high == 0 && of_hills.rules.empty() && !of_slices.rules.empty() &&
        of_slices.score < kSlightGain) {
      of_slices = try_slices({kUsualSlices.high, kUsualSlices.high});
    }
    of_slices.met_limit = of_hills.met_limit;
    if (prefers(of_slices, of_hills)) return static_cast<Outcome>(of_slices);
    if (searcher_.pilot_is_all() || of_hills.rules.empty()) return static_cast<Outcome>(of_hills);

    Outcome on_all = searcher_.on_all(hills_.windows, of_hills.density, most_work_, progress);
    // A unit that was just short of its threshold may now pass it, and break a cluster up.
    if (pilot_.score(on_all.rules) < of_hills.score - slack(of_hills) || on_all.rules.empty()) {
      static_cast<Selection&>(on_all) = of_hills;
    }
    on_all.density = of_hills.density;
    return on_all;
  }

 private:
  Trial try_hills(const Progress& progress) {
    Trial best;
    for (const double share : kHillShares) {
      Trial trial{searcher_.on_pilot(hills_.windows, share, most_work_, progress)};
      best.met_limit = best.met_limit || trial.met_limit;
      if (trial.met_limit) continue;
      if (!best.rules.empty() && trial.rules == best.rules) {
        best.density = std::sqrt(best.density * share);  // It is safer between the two.
        continue;
      }
      trial.density = share;
      trial.score = pilot_.score(trial.rules);
      // A lower share may add bands to the same clusters, which hardly moves the score.
      const double margin = trial.rules.size() > best.rules.size() ? slack(best) : -slack(best);
      if (best.rules.empty() || trial.score > best.score + margin) {
        best = std::move(trial);
      } else if (trial.score < best.score - kClearGain) {
        break;
      }
    }
    // Beside a hill that holds nearly everything, a small one is most often a mere ripple.
    if (hills_.has_broad_hill && best.score < kSlightGain) best.rules.clear();
    return best;
  }

  Trial try_slices(ClassRange wanted) const {
    const bool is_uniform = hills_.uneven_bands.empty();
    std::vector<std::uint32_t> bands = hills_.uneven_bands;
    for (std::uint32_t b = 0; is_uniform && b < histograms_.size(); ++b) {
      if (histograms_[b].bins().count > 0) bands.push_back(b);
    }
    Trial trial;
    trial.grid = Grid::kSlices;
    trial.rules = find_slices(pilot_, histograms_, bands, wanted);
    trial.score = pilot_.score(trial.rules);
    // Bands that are each uniform are noise, unless they plainly go together.
    const auto freedom = static_cast<double>(histograms_.size() * trial.rules.size());
    if (is_uniform && trial.score < kSlightGain + 4 * freedom / searcher_.evidence()) {
      trial.rules.clear();
    }
    return trial;
  }

  bool prefers(const Trial& slices, const Trial& hills) const {
    const std::size_t found = hills.rules.size();
    if (slices.rules.empty() || found == 0) return !slices.rules.empty();
    const bool is_short = found < std::min(k_.low, slices.rules.size());
    if (slices.score > hills.score + (is_short ? -kClearGain : kClearGain)) return true;
    // In correlated bands more classes always score more, so they must beat as many slices.
    return found > kUsualSlices.high && k_.high == 0 &&
           try_slices({found, found}).score > hills.score + kClearGain;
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
