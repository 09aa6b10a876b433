#include "geocluster/core/fit_plan.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/core/mafia/limits.hpp"

namespace geocluster {
namespace {

using std::to_string;

constexpr std::size_t kDefaultK = 8;
constexpr double kDefaultTolerance = 0.005;
constexpr std::size_t kDefaultMaxIterations = 300;
constexpr std::size_t kFinishingIterations = 10;
// Above this many positions, the fit ends on a sample.
constexpr std::uint64_t kMostFittedInFull = std::uint64_t{1} << 28;
constexpr std::size_t kPairwiseSamples = 20'000;
constexpr std::size_t kAffinityPixels = 5'000;
constexpr std::size_t kMostPairwiseSamples = std::size_t{1} << 30;
// For planning: affinity propagation seldom finds more.
constexpr std::size_t kLikelyExemplars = 64;

/// A sample of `wanted`, or fewer if the bands are so many that it would pass `most_values`.
std::size_t sample_size(std::size_t wanted, std::size_t most_values, std::size_t bands,
                        std::size_t k) {
  return std::max({std::min(wanted, most_values / bands), std::size_t{8192}, 4 * k});
}

/// -k, within any bounds that ISODATA is given.
ClassRange wanted_classes(const FitOptions& options, std::size_t given_rows) {
  const std::size_t fewest = options.isodata.min_classes.value_or(1);
  const std::size_t most = options.isodata.max_classes.value_or(kMaxClusters);
  if (fewest > most) {
    throw UsageError("--min-classes " + to_string(fewest) + " is above --max-classes " +
                     to_string(most));
  }
  if (!options.k) {
    if (options.method == Method::kAffinity || options.method == Method::kMafia) return {};
    const std::size_t k = std::clamp(given_rows > 0 ? given_rows : kDefaultK, fewest, most);
    return {k, k};
  }
  const ClassRange k = *options.k;
  std::string given = "-k " + to_string(k.low);
  if (k.is_choice()) given.append("-").append(to_string(k.high));
  if (options.method != Method::kIsodata && given_rows > 0 &&
      (k.is_choice() || k.low != given_rows)) {
    throw UsageError(given + " differs from the " + to_string(given_rows) +
                     " rows of --init-centers; leave -k out");
  }
  if (k.high < fewest || k.low > most) {
    throw UsageError(given + " lies outside --min-classes and --max-classes; leave -k out");
  }
  return {std::clamp(k.low, fewest, most), std::clamp(k.high, fewest, most)};
}

void plan_stages(std::uint64_t positions, std::size_t bands, FitPlan& plan) {
  const FitOptions& options = plan.options;
  const StoppingRule rule{options.max_iterations.value_or(kDefaultMaxIterations),
                          options.tolerance.value_or(kDefaultTolerance)};
  // Passes over a sample are cheap, so by default they go further.
  plan.on_sample = {rule.max_iterations, options.tolerance.value_or(kDefaultTolerance / 5)};

  std::size_t usual = std::min(positions, sample_size(1U << 18, 1U << 22, bands, plan.k.high));
  if (is_pairwise(options.method)) {
    const bool is_few = options.method == Method::kAffinity && plan.of_pixels;
    const std::size_t stated =
        std::max(is_few ? kAffinityPixels : kPairwiseSamples, 4 * plan.k.high);
    plan.sample_size = std::min(positions, options.sample.value_or(stated));
    if (plan.sample_size > kMostPairwiseSamples) {
      throw UsageError("--sample: this method takes at most " + to_string(kMostPairwiseSamples));
    }
  } else if (options.sample && *options.sample < positions) {
    plan.sample_size = *options.sample;
  } else if (options.method == Method::kMafia) {
    // It counts all samples, unless features have weights, for which it needs the usual draw.
    if (plan.of_pixels) usual = std::min(positions, mafia::pilot_size(bands));
  } else if (plan.given_centers) {
    plan.on_all = rule;
  } else if (!options.sample && plan.of_pixels && positions > kMostFittedInFull) {
    plan.sample_size = sample_size(1U << 20, 1U << 23, bands, plan.k.high);
  } else {
    plan.sample_size = usual;
    plan.on_all = rule;
    if (!options.sample && !options.max_iterations && !options.tolerance) {
      plan.on_all->max_iterations = kFinishingIterations;
    }
  }
  plan.drawn_size = std::max(plan.sample_size, usual);
}

}  // namespace

FitPlan plan_fit(const FitOptions& options, std::uint64_t positions, std::size_t bands,
                 std::optional<Centers> given_centers, bool of_pixels) {
  const std::size_t given_rows = given_centers ? given_centers->size() : 0;
  FitPlan plan;
  plan.options = options;
  plan.of_pixels = of_pixels;
  plan.k = wanted_classes(options, given_rows);
  plan.given_centers = std::move(given_centers);
  if (options.sample && *options.sample < plan.k.high) {
    throw UsageError("--sample " + to_string(*options.sample) + " is too few for " +
                     to_string(plan.k.high) + " classes; raise it, or lower -k");
  }
  plan.most_clusters = plan.k.high > 0 ? plan.k.high : kLikelyExemplars;
  if (options.method == Method::kIsodata) {
    // No round of splits starts at twice k, and one round at most doubles the clusters.
    const std::size_t reach = std::min(options.isodata.most_classes(plan.k.high), 4 * plan.k.high);
    plan.most_clusters = std::max(given_rows, reach);
  }
  if (options.method == Method::kMafia) {
    plan.most_clusters = (plan.k.high > 0 ? plan.k.high : mafia::kUsualMostClusters) + 1;
  }
  plan_stages(positions, bands, plan);
  return plan;
}

}  // namespace geocluster
