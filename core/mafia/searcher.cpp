#include "geocluster/core/mafia/searcher.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/mafia/pilot.hpp"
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
      affordable_work_(kFreeWork + data.spare_bytes / kBytesPerStep),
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

Outcome Searcher::on_pilot(Windows windows, double factor, std::uint64_t most_work,
                           const Progress& progress) {
  const double share = static_cast<double>(pilot_.count) / static_cast<double>(statistics_.count);
  return search(pilot_store_, std::move(windows), factor * share, most_work, progress);
}

Outcome Searcher::on_all(Windows windows, double factor, std::uint64_t most_work,
                         const Progress& progress) {
  return search(store_, std::move(windows), factor, most_work, progress);
}

Outcome Searcher::search(SampleStore& store, Windows windows, double factor,
                         std::uint64_t most_work, const Progress& progress) const {
  for (Window& window : windows) window.threshold *= factor;
  const DenseUnits units = find_dense_units(store, pilot_.type, windows,
                                            std::min(most_work, affordable_work_), progress);
  if (!units.is_complete && units.work <= most_work) {
    const std::size_t lacking = (most_work - affordable_work_) * kBytesPerStep;
    throw Error("the search for dense units may need " +
                std::to_string(divide_up(lacking, kMebibyte)) +
                "M more memory; raise --memory by that");
  }
  return {
      select(connect(units.terminal, windows), windows, pilot_,
             plan_.k.high > 0 ? plan_.k.high : kMaxClusters, plan_.options.mafia.keeps_redundant),
      units.passes, units.work, !units.is_complete};
}

}  // namespace geocluster::mafia
