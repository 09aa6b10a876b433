#include "geocluster/core/mafia/mafia_fit.hpp"

#include <string>

#include "geocluster/core/mafia/choose_grid.hpp"

namespace geocluster::mafia {
namespace {

PaperGrid paper_grid(const MafiaOptions& options) {
  const PaperGrid usual;
  return {options.alpha.value_or(usual.alpha), options.beta.value_or(usual.beta),
          static_cast<std::uint32_t>(options.bins.value_or(usual.bins)),
          static_cast<std::uint32_t>(options.windows.value_or(usual.windows)),
          static_cast<std::uint32_t>(options.uniform_windows.value_or(usual.uniform_windows))};
}

Outcome follow_paper(Searcher& searcher, const FitPlan& plan, const Progress& progress) {
  const std::uint64_t most_work = plan.options.mafia.most_work;
  const PaperGrid grid = paper_grid(plan.options.mafia);
  const Windows windows = paper_windows(
      searcher.histograms(grid.bins, false, progress.part(0, 0.2)), grid, searcher.chance());
  Outcome outcome;
  outcome.met_limit = searcher.foresees_limit(windows, most_work, progress.part(0.2, 0.2));
  if (!outcome.met_limit) outcome = searcher.on_all(windows, 1, most_work, progress.part(0.2, 1));
  if (outcome.met_limit) {
    throw Error("the search for dense units reached its limit of " + std::to_string(most_work) +
                " steps, as it does where many bands or fields are correlated; leave out the "
                "paper's parameters to have the grid chosen from the data, or raise --alpha, "
                "choose fewer bands or fields, or raise --max-work");
  }
  outcome.grid = Grid::kPaper;
  outcome.density = grid.alpha;
  return outcome;
}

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
  Searcher searcher(plan, data, store, statistics);
  Fit fit;
  fit.mafia = plan.options.mafia.follows_paper() ? follow_paper(searcher, plan, progress)
                                                 : choose_grid(searcher, plan, progress);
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
  return fit_on(store, Statistics(sample), plan, data, progress);
}

}  // namespace geocluster::mafia
