#include "geocluster/core/search.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/core/seeding.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostRestarts = 32;
constexpr std::size_t kRestartsPerFinalist = 8;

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

class Search {
 public:
  Search(const SearchPlan& plan, const SampleSpace& space, const SampleView& sample,
         const FutureDevice& device)
      : plan_(plan), sample_(sample), space_(space), device_(device) {}

  LloydResult run(const Progress& progress) const {
    const auto restarts =
        compete(plan_.restarts, progress.part(0, 0.5), std::bind_front(&Search::restart, this));
    if (plan_.restart_sample_size >= sample_.count) return restarts.front();
    const auto finalist = [&](std::size_t i, const Progress& own) {
      return iterate(space_, sample_, restarts[i].centers, plan_.rule, own);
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
    LloydResult result = iterate(space, part, std::move(seeds), plan_.rule, progress.part(0.5, 1));
    if (part.count == sample_.count || plan_.restarts == 1) return result;
    return iterate(space_, sample_, std::move(result.centers), {}, progress.part(1, 1));
  }

  LloydResult iterate(const SampleSpace& space, const SampleView& samples, Centers centers,
                      const StoppingRule& rule, const Progress& progress) const {
    SampleStore store(samples, device_for(samples, plan_.k, device_));
    return lloyd(store, space, std::move(centers), plan_.k, rule, progress);
  }

  const SearchPlan& plan_;
  SampleView sample_;
  const SampleSpace& space_;
  const FutureDevice& device_;
};

}  // namespace

SearchPlan plan_search(std::size_t k, std::uint64_t seed, std::optional<std::size_t> restarts,
                       const StoppingRule& rule, std::size_t samples, std::size_t bands) {
  const std::size_t restart_sample_size = std::min(samples, std::max<std::size_t>(16384, 64 * k));
  // Many clusters average out the luck of one start, and make each start dear.
  const std::size_t work = std::max<std::size_t>(1, restart_sample_size * k * (bands + 4));
  // About 2 + ln k, without a logarithm that could differ between libraries.
  const std::size_t usual_trials = 2 + (static_cast<std::size_t>(std::bit_width(k)) - 1) * 7 / 10;
  return {
      .k = k,
      .seed = seed,
      .rule = rule,
      .restart_sample_size = restart_sample_size,
      .restarts = restarts.value_or(
          std::clamp<std::size_t>((std::size_t{1} << 31) / work, 1, kMostRestarts)),
      .seeding_trials = std::clamp<std::size_t>((std::size_t{1} << 34) / work, 1, usual_trials)};
}

LloydResult search_centers(const SearchPlan& plan, const SampleSpace& space,
                           const SampleView& sample, const FutureDevice& device,
                           const Progress& progress) {
  return Search(plan, space, sample, device).run(progress);
}

FutureDevice device_for(const SampleView& sample, std::size_t k, const FutureDevice& device) {
  const bool small = sample.count * k * sample.bands < std::size_t{1} << 27;
  return small ? already_started(cpu::make_device()) : device;
}

}  // namespace geocluster
