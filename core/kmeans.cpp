#include "geocluster/core/kmeans.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/core/seeding.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kDefaultK = 8;
constexpr double kDefaultTolerance = 0.005;
constexpr std::size_t kDefaultMaxIterations = 300;
constexpr std::size_t kFinishingIterations = 10;
// Above this many positions, the fit ends on a sample.
constexpr std::uint64_t kMostFittedInFull = std::uint64_t{1} << 28;
constexpr std::size_t kMostRestarts = 32;
constexpr std::size_t kRestartsPerFinalist = 8;

/// A sample of `wanted`, or fewer if the bands are so many that it would pass `most_values`.
std::size_t sample_size(std::size_t wanted, std::size_t most_values, std::size_t bands,
                        std::size_t k) {
  return std::max({std::min(wanted, most_values / bands), std::size_t{8192}, 4 * k});
}

void plan_search(const KMeansOptions& options, std::size_t bands, KMeansPlan& plan) {
  plan.restart_sample_size = std::min(plan.sample_size, std::max<std::size_t>(16384, 64 * plan.k));
  // Many clusters average out the luck of one start, and make each start dear.
  const std::size_t work = plan.restart_sample_size * plan.k * (bands + 4);
  plan.restarts = options.restarts.value_or(
      std::clamp<std::size_t>((std::size_t{1} << 31) / work, 1, kMostRestarts));
  // About 2 + ln k, without a logarithm that could differ between libraries.
  const std::size_t usual_trials = 2 + (std::bit_width(plan.k) - 1) * 7 / 10;
  plan.seeding_trials = std::clamp<std::size_t>((std::size_t{1} << 34) / work, 1, usual_trials);
}

/// Runs `count` fits side by side, and returns the results best first.
template <typename Fit>
std::vector<LloydResult> compete(std::size_t count, const Progress& progress, const Fit& fit) {
  std::vector<LloydResult> results(count);
  std::atomic<std::size_t> done = 0;
  parallel_each(count, [&](std::size_t i) {
    results[i] = fit(i, count == 1 ? progress : progress.part(0, 0));
    progress.report(static_cast<double>(++done) / static_cast<double>(count));
  });
  std::ranges::stable_sort(results, {}, &LloydResult::squared_error);
  return results;
}

/// The search for good centres on a sample.
class Search {
 public:
  Search(const KMeansPlan& plan, const SampleSpace& space, const SampleView& sample,
         FutureDevice device)
      : plan_(plan), sample_(sample), space_(space.of(sample)), device_(std::move(device)) {}

  LloydResult run(const Progress& progress) const {
    if (plan_.given_centers) return converge(*plan_.given_centers, progress);
    const auto restarts =
        compete(plan_.restarts, progress.part(0, 0.5), std::bind_front(&Search::restart, this));
    if (plan_.restart_sample_size >= sample_.count) return restarts.front();
    const auto finalist = [&](std::size_t i, const Progress& own) {
      return converge(restarts[i].centers, own);
    };
    return compete(divide_up(plan_.restarts, kRestartsPerFinalist), progress.part(0.5, 1), finalist)
        .front();
  }

 private:
  /// Each restart has its own part of the sample, so that between them they meet its rare values.
  /// The whole sample judges them.
  LloydResult restart(std::size_t number, const Progress& progress) const {
    const std::size_t step = round_up(plan_.restart_sample_size, kSamplePadding);
    const std::size_t parts = std::max<std::size_t>(1, sample_.count / step);
    const SampleView part = sample_.slice(number % parts * step, plan_.restart_sample_size);
    const SampleSpace space = space_.of(part);
    Centers seeds = seed_centers(space, part, plan_.k, plan_.seeding_trials,
                                 Random(plan_.seed).fork(1 + number), progress.part(0, 0.5));
    LloydResult result =
        iterate(space, part, std::move(seeds), plan_.on_sample, progress.part(0.5, 1));
    if (part.count == sample_.count || plan_.restarts == 1) return result;
    return iterate(space_, sample_, std::move(result.centers), {}, progress.part(1, 1));
  }

  LloydResult converge(Centers centers, const Progress& progress) const {
    return iterate(space_, sample_, std::move(centers), plan_.on_sample, progress);
  }

  LloydResult iterate(const SampleSpace& space, const SampleView& samples, Centers centers,
                      const StoppingRule& rule, const Progress& progress) const {
    // A pass this small is over before another device could be told of it.
    const bool small = samples.count * plan_.k * samples.bands < std::size_t{1} << 27;
    SampleStore store(samples, small ? already_started(cpu::make_device()) : device_);
    return lloyd(store, space, std::move(centers), plan_.k, rule, progress);
  }

  const KMeansPlan& plan_;
  SampleView sample_;
  SampleSpace space_;
  FutureDevice device_;
};

}  // namespace

OptionTable declare_options(KMeansOptions& options) {
  const auto set_sample = [&options](std::string_view text) {
    try {
      options.sample = text == "all" ? KMeansOptions::kAllSamples
                                     : parse_integer(text, 1, std::uint64_t{1} << 48);
    } catch (const UsageError&) {
      throw UsageError("expected a number of samples, or all");
    }
  };
  return {
      {.name = "k",
       .placeholder = "N",
       .help = "Number of classes. Default: 8, or the rows of --init-centers.",
       .value = bind::integer(options.k, 1, kMaxClusters)},
      {.name = "seed",
       .placeholder = "N",
       .help = "Seed of the sampling and of the starting centres.",
       .value = bind::integer(options.seed, 0, std::numeric_limits<std::uint64_t>::max())},
      {.name = "restarts",
       .placeholder = "N",
       .help = "Starts to try on a sample; the best is kept. Default: 32, fewer when k is large.",
       .value = bind::integer(options.restarts, 1, 1000)},
      {.name = "max-iterations",
       .placeholder = "N",
       .help = "Most iterations in each stage of the fit. Default: 300; the passes over every "
               "pixel stop at 10 unless --tolerance, --sample or --init-centers is given.",
       .value = bind::integer(options.max_iterations, 0, 1'000'000)},
      {.name = "tolerance",
       .placeholder = "F",
       .help = "Stop when at most this share of the samples changed class. Default: 0.005.",
       .value = bind::real(options.tolerance, 0, 1)},
      {.name = "sample",
       .placeholder = "N|all",
       .help = "Fit on N random pixels, or converge on all. Every pixel is labelled either way. "
               "Default: search on a sample, then finish on every pixel.",
       .value = {.set = set_sample}},
  };
}

KMeansPlan plan_kmeans(const KMeansOptions& options, std::uint64_t positions, std::size_t bands,
                       std::optional<Centers> given_centers) {
  KMeansPlan plan;
  plan.k = given_centers ? given_centers->size() : options.k.value_or(kDefaultK);
  if (options.k && *options.k != plan.k) {
    throw UsageError("-k " + std::to_string(*options.k) + " differs from the " +
                     std::to_string(plan.k) + " rows of --init-centers; leave -k out");
  }
  if (options.sample && *options.sample < plan.k) {
    throw UsageError("--sample " + std::to_string(*options.sample) + " is too few for " +
                     std::to_string(plan.k) + " classes; raise it, or lower -k");
  }
  plan.seed = options.seed;
  plan.given_centers = std::move(given_centers);

  const StoppingRule rule{options.max_iterations.value_or(kDefaultMaxIterations),
                          options.tolerance.value_or(kDefaultTolerance)};
  // Passes over a sample are cheap, so by default they go further.
  plan.on_sample = {rule.max_iterations, options.tolerance.value_or(kDefaultTolerance / 5)};

  if (options.sample && *options.sample < positions) {
    plan.sample_size = *options.sample;
  } else if (plan.given_centers) {
    plan.on_all = rule;
  } else if (!options.sample && positions > kMostFittedInFull) {
    plan.sample_size = sample_size(1U << 20, 1U << 23, bands, plan.k);
  } else {
    plan.sample_size = std::min(positions, sample_size(1U << 18, 1U << 22, bands, plan.k));
    plan.on_all = rule;
    if (!options.sample && !options.max_iterations && !options.tolerance) {
      plan.on_all->max_iterations = kFinishingIterations;
    }
  }
  if (!plan.given_centers) plan_search(options, bands, plan);
  return plan;
}

KMeansFit fit_kmeans(const KMeansPlan& plan, const SampleSpace& space, const SampleView& sample,
                     SampleStore& store, const FutureDevice& device, const Progress& progress) {
  const std::uint64_t all = space.statistics().count;
  KMeansFit fit;
  if (plan.sample_size > 0) {
    fit = {Search(plan, space, sample, device).run(progress.part(0, 0.5)), sample.count};
  } else if (plan.given_centers) {
    fit.last_stage.centers = *plan.given_centers;
  }
  // A sample can miss rare values, and then only the whole data can fill all k clusters.
  const bool lacks_clusters = fit.last_stage.centers.size() < plan.k;
  if (fit.fitted_samples < all && (plan.on_all || lacks_clusters)) {
    fit = {lloyd(store, space, std::move(fit.last_stage.centers), plan.k,
                 plan.on_all.value_or(plan.on_sample), progress.part(0.5, 1)),
           all};
  }
  return fit;
}

}  // namespace geocluster
