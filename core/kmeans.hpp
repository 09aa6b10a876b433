#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "geocluster/core/lloyd.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/core/random.hpp"

namespace geocluster {

struct KMeansOptions {
  static constexpr std::uint64_t kAllSamples = std::numeric_limits<std::uint64_t>::max();

  std::optional<std::size_t> k;
  std::uint64_t seed = 0;
  std::optional<std::size_t> restarts;
  std::optional<std::size_t> max_iterations;
  std::optional<double> tolerance;
  std::optional<std::uint64_t> sample;
};

OptionTable declare_options(KMeansOptions& options);

/// The course of a fit. It follows from the options and the data's shape, never from the machine.
///
/// Many restarts run on parts of a sample, the best of them go on over all of it, and the winner
/// finishes on every sample. Given centres skip the search.
struct KMeansPlan {
  std::size_t k = 0;
  std::uint64_t seed = 0;
  std::optional<Centers> given_centers;
  /// Samples to draw with a Reservoir; 0 if the fit needs none.
  std::size_t sample_size = 0;
  std::size_t restart_sample_size = 0;
  std::size_t restarts = 0;
  std::size_t seeding_trials = 0;
  StoppingRule on_sample;
  /// Absent if the fit ends on the sample.
  std::optional<StoppingRule> on_all;

  Random sampling_random() const { return Random(seed).fork(0); }
};

/// `positions` counts invalid samples too, so that the plan is known before the data are read.
KMeansPlan plan_kmeans(const KMeansOptions& options, std::uint64_t positions, std::size_t bands,
                       std::optional<Centers> given_centers = std::nullopt);

struct KMeansFit {
  LloydResult last_stage;
  std::uint64_t fitted_samples = 0;  ///< What the last stage saw.
};

/// `sample` is what a Reservoir drew from the samples of `store`, as `plan` asks.
KMeansFit fit_kmeans(const KMeansPlan& plan, const SampleSpace& space, const SampleView& sample,
                     SampleStore& store, const FutureDevice& device, const Progress& progress = {});

}  // namespace geocluster
