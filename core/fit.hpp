#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "geocluster/core/choose_k.hpp"
#include "geocluster/core/fit_plan.hpp"

namespace geocluster {

/// What ISODATA did, over all stages.
struct IsodataCourse {
  IsodataRules rules;
  std::vector<IsodataEvent> on_sample;
  std::vector<IsodataEvent> on_all;
  bool cycled = false;
  bool cut_short = false;  ///< The iteration limit ended the splitting and merging.
};

struct Fit {
  std::size_t k = 0;  ///< As given or chosen.
  std::vector<Candidate> candidates;
  std::size_t restarts = 0;
  LloydResult last_stage;
  std::uint64_t fitted_samples = 0;  ///< What the last stage saw.
  std::optional<IsodataCourse> isodata;
};

/// The samples of a fit, as back ends see them.
struct FitData {
  const SampleSpace& space;
  SampleStore& store;
  SampleView drawn;  ///< What a Reservoir drew from them, as the plan asks.
  FutureDevice device;
  double length_unit = 1;  ///< The root of a distance of 1, in the units of the options.
};

Fit fit_clusters(const FitPlan& plan, const FitData& data, const Progress& progress = {});

}  // namespace geocluster
