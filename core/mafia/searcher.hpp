#pragma once

#include "geocluster/core/fit.hpp"
#include "geocluster/core/mafia/dense_units.hpp"

namespace geocluster::mafia {

/// The search among hills may take this part of the work that the paper's grid may.
inline constexpr std::uint64_t kHillWorkDivisor = 32;
/// The work whose memory is always set aside.
inline constexpr std::uint64_t kFreeWork = MafiaOptions().most_work / kHillWorkDivisor;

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

  // From windows, whose thresholds are multiplied by `factor`, to rules. Both throw Error if the
  // memory runs out before `most_work` does, so that memory never changes a result.
  Outcome on_pilot(Windows windows, double factor, std::uint64_t most_work,
                   const Progress& progress);
  Outcome on_all(Windows windows, double factor, std::uint64_t most_work, const Progress& progress);

 private:
  Outcome search(SampleStore& store, Windows windows, double factor, std::uint64_t most_work,
                 const Progress& progress) const;

  const FitPlan& plan_;
  std::uint64_t affordable_work_;
  SampleStore& store_;
  const Statistics& statistics_;
  SampleView pilot_;
  SampleStore pilot_store_;
  Chance chance_;
};

}  // namespace geocluster::mafia
