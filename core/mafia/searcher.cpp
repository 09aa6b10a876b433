#include "geocluster/core/mafia/searcher.hpp"

#include <algorithm>
#include <string>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {
namespace {

/// Weighted samples are drawn many times over, but are evidence only once (Kish's effective size).
double independence_of(const SampleView& weighted, std::uint64_t drawn) {
  if (weighted.weights == nullptr) return 1;
  double sum = 0;
  double squares = 0;
  for (const double weight : std::span(weighted.weights, weighted.count)) {
    sum += weight;
    squares += weight * weight;
  }
  return std::min(1.0, sum * sum / squares / static_cast<double>(drawn));
}

}  // namespace

Searcher::Searcher(const FitPlan& plan, const FitData& data, SampleStore& store,
                   const Statistics& statistics)
    : plan_(plan),
      spare_bytes_(data.spare_bytes),
      store_(store),
      statistics_(statistics),
      pilot_(data.drawn.slice(0, std::min(pilot_size(data.drawn.bands), statistics.count))),
      pilot_store_(pilot_, already_started(cpu::make_device())),
      chance_{pilot_.bands, independence_of(data.features, statistics.count)} {}

std::vector<Histogram> Searcher::histograms(std::uint32_t bins, bool skips_outliers,
                                            const Progress& progress) {
  std::vector<Binning> binnings(pilot_.bands);
  parallel_each(binnings.size(), [&](std::size_t b) {
    binnings[b] = {pilot_, static_cast<std::uint32_t>(b), statistics_.bands[b], bins,
                   skips_outliers};
  });
  return measure_histograms(store_, binnings, progress);
}

Outcome Searcher::on_pilot(const Windows& windows, double factor, std::uint64_t most_work,
                           const Progress& progress) {
  return to_outcome(search(pilot_store_, windows, factor * pilot_share(), most_work, progress),
                    windows);
}

Outcome Searcher::on_all(const Windows& windows, double factor, std::uint64_t most_work,
                         const Progress& progress) {
  return to_outcome(search(store_, windows, factor, most_work, progress), windows);
}

bool Searcher::foresees_limit(const Windows& windows, std::uint64_t most_work,
                              const Progress& progress) {
  // Against a lower threshold, the pilot's noise would look dense.
  const auto is_reliable = [&](const Window& w) { return w.threshold * pilot_share() >= 50; };
  return pilot_share() < 0.25 && std::ranges::all_of(windows, is_reliable) &&
         !search(pilot_store_, windows, pilot_share(), most_work, progress).is_complete;
}

DenseUnits Searcher::search(SampleStore& store, Windows windows, double factor,
                            std::uint64_t most_work, const Progress& progress) const {
  for (Window& window : windows) window.threshold *= factor;
  DenseUnits units = find_dense_units(store, pilot_.type, windows,
                                      std::min(most_work, work_within(spare_bytes_)), progress);
  if (units.is_complete || units.work > most_work) return units;
  const auto lacking = [&](std::uint64_t work) {
    return std::to_string(divide_up(spare_bytes_for(work) - spare_bytes_, kMebibyte)) + "M";
  };
  throw Error("the search for dense units is short of memory; raise --memory by at least " +
              lacking(units.work) + ", or by " + lacking(most_work) + " to be sure");
}

Outcome Searcher::to_outcome(const DenseUnits& units, const Windows& windows) const {
  const std::size_t most =
      std::min(plan_.k.high > 0 ? plan_.k.high : kUsualMostClusters, kMaxClusters - 1);
  return {select(connect(units.terminal, windows), windows, pilot_, most,
                 plan_.options.mafia.keeps_redundant),
          units.passes, units.work, !units.is_complete};
}

}  // namespace geocluster::mafia
