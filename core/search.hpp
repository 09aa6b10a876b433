#pragma once

#include <cstdint>
#include <optional>

#include "geocluster/core/lloyd.hpp"

namespace geocluster {

/// The course of a search for k-means centres on a sample. Many restarts run on parts of it, and
/// the best of them go on over all of it.
struct SearchPlan {
  std::size_t k = 0;
  std::uint64_t seed = 0;
  StoppingRule rule;
  std::size_t restart_sample_size = 0;
  std::size_t restarts = 0;
  std::size_t seeding_trials = 0;
};

SearchPlan plan_search(std::size_t k, std::uint64_t seed, std::optional<std::size_t> restarts,
                       const StoppingRule& rule, std::size_t samples, std::size_t bands);

/// `space` describes `sample`.
LloydResult search_centers(const SearchPlan& plan, const SampleSpace& space,
                           const SampleView& sample, const FutureDevice& device,
                           const Progress& progress = {});

/// `device`, or the CPU if a pass over `sample` would be over before another could be told of it.
FutureDevice device_for(const SampleView& sample, std::size_t k, const FutureDevice& device);

}  // namespace geocluster
