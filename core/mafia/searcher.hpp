#pragma once

#include "geocluster/core/fit.hpp"
#include "geocluster/core/mafia/dense_units.hpp"
#include "geocluster/core/mafia/limits.hpp"

namespace geocluster::mafia {

/// The steps that every grid takes alike, on all the samples of a fit or on its pilot.
class Searcher {
 public:
  /// The references must outlive it. `statistics` describe `store`.
  Searcher(const FitPlan& plan, const FitData& data, SampleStore& store,
           const Statistics& statistics);

  const SampleView& pilot() const { return pilot_; }
  bool pilot_is_all() const { return pilot_.count == statistics_.count; }
  const Chance& chance() const { return chance_; }
  /// How many independent samples there are.
  double evidence() const { return chance_.independence * static_cast<double>(statistics_.count); }

  std::vector<Histogram> histograms(std::uint32_t bins, bool skips_outliers,
                                    const Progress& progress);

  // From windows, whose thresholds are multiplied by `factor`, to rules. All throw Error if the
  // memory runs out before `most_work` does, so that memory never changes a result.
  Outcome on_pilot(const Windows& windows, double factor, std::uint64_t most_work,
                   const Progress& progress);
  Outcome on_all(const Windows& windows, double factor, std::uint64_t most_work,
                 const Progress& progress);

  /// Whether the pilot shows, in a moment, that all samples would take too much work.
  bool foresees_limit(const Windows& windows, std::uint64_t most_work, const Progress& progress);

 private:
  double pilot_share() const {
    return static_cast<double>(pilot_.count) / static_cast<double>(statistics_.count);
  }
  DenseUnits search(SampleStore& store, Windows windows, double factor, std::uint64_t most_work,
                    const Progress& progress) const;
  Outcome to_outcome(const DenseUnits& units, const Windows& windows) const;

  const FitPlan& plan_;
  std::size_t spare_bytes_;
  SampleStore& store_;
  const Statistics& statistics_;
  SampleView pilot_;
  SampleStore pilot_store_;
  Chance chance_;
};

}  // namespace geocluster::mafia
