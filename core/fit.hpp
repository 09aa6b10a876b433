#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "geocluster/core/choose_k.hpp"
#include "geocluster/core/fit_plan.hpp"
#include "geocluster/core/mafia/outcome.hpp"
#include "geocluster/core/pairwise/affinity.hpp"

namespace geocluster {

/// What ISODATA did, over all stages.
struct IsodataCourse {
  IsodataRules rules;
  std::vector<IsodataEvent> on_sample;
  std::vector<IsodataEvent> on_all;
  bool cycled = false;
  bool cut_short = false;  ///< The iteration limit ended the splitting and merging.
};

/// What k-medoids or affinity propagation did.
struct PairwiseCourse {
  std::size_t distinct = 0;     ///< Of the samples that it was given.
  bool is_exact = false;        ///< It compared every sample with every other.
  std::size_t sample_size = 0;  ///< That it did so for, if not for all; 0 if for none.
  std::vector<std::uint32_t> representatives;  ///< Each centre's position among those samples.
  std::optional<double> preference;            ///< If all share one.
  double preference_sum = 0;                   ///< Of the exemplars.
  Aid aid = Aid::kNone;
};

struct Fit {
  std::size_t k = 0;  ///< As given or chosen; 0 if the method was to find it.
  std::vector<Candidate> candidates;
  std::size_t restarts = 0;
  LloydResult last_stage;
  std::uint64_t fitted_samples = 0;  ///< What the last stage saw.
  std::optional<IsodataCourse> isodata;
  std::optional<PairwiseCourse> pairwise;
  std::optional<mafia::Outcome> mafia;

  /// Turns counts of whole weights into what they stand for.
  void count_in(double weight_unit);
};

/// The samples of a fit, as back ends see them.
struct FitData {
  const SampleSpace& space;
  SampleStore& store;
  SampleView drawn;  ///< From them at random, as the plan asks.
  FutureDevice device;
  Measure measure{};
  /// All of them in their own order, if they are features. Pairwise methods take these, if any.
  SampleView features{};
  double weight_unit = 1;                 ///< What a weight of 1 stands for.
  std::span<const double> preferences{};  ///< Of each feature, if they differ.
  /// For the messages of affinity propagation, or the candidates of MAFIA.
  std::size_t spare_bytes = std::numeric_limits<std::size_t>::max();
};

Fit fit_clusters(const FitPlan& plan, const FitData& data, const Progress& progress = {});

}  // namespace geocluster
