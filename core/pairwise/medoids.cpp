#include "geocluster/core/pairwise/medoids.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "geocluster/core/cpu/cpu_pair_engine.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/core/weights.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostRestarts = 16;
// Swaps take little memory, and the job has planned for it.
constexpr std::size_t kAnyBytes = std::numeric_limits<std::size_t>::max();

enum Stream : std::uint8_t { kSampling = 1, kSeeding, kVisiting, kRestarting };

std::size_t restart_sample_size(std::size_t k) { return std::max<std::size_t>(1536, 32 * k); }

/// If so, each restart takes all the points.
bool is_small(const Points& points, std::size_t k) {
  return points.size() <= 2 * restart_sample_size(k);
}

std::size_t work_of(std::size_t points, int bands) {
  return points * points * static_cast<std::size_t>(bands + 16);
}

SwapSearch start_search(const Points& points, const std::vector<PointIndex>& start, std::size_t k,
                        const FutureDevice& device, const Progress& progress) {
  if (device.valid()) {
    try {
      return {points, start, k, device.get()->begin_pairs(kAnyBytes), progress};
    } catch (const OutOfRoom&) {
      progress.poll();
    }
  }
  return {points, start, k, cpu::make_pair_engine(kAnyBytes), progress};
}

/// What `fit` finds among `count` draws from `points`, as indices of `points`.
template <typename Fit>
MedoidFit on_sample(const Points& points, std::size_t count, Random random, const Fit& fit) {
  const PointSample sample = draw_points(points, count, random.fork(kSampling));
  MedoidFit found = fit(points.select(sample.chosen, sample.draws));
  for (PointIndex& medoid : found.medoids.points) medoid = sample.chosen[medoid];
  return found;
}

MedoidFit best_of_restarts(const Points& points, const MedoidPlan& plan, const FutureDevice& device,
                           const Progress& progress) {
  const bool whole = is_small(points, plan.k);
  const std::size_t size = whole ? points.size() : restart_sample_size(plan.k);
  const std::size_t restarts = plan.restarts.value_or(std::clamp<std::size_t>(
      (std::size_t{1} << 31) / work_of(size, points.table().bands), 1, kMostRestarts));
  std::vector<Medoids> results(restarts);
  parallel_each(restarts, [&](std::size_t number) {
    const Random random = Random(plan.seed).fork(kRestarting).fork(number);
    const auto from_random_start = [&](const Points& own) {
      // A GPU gains nothing while swaps come thick and fast.
      SwapSearch search = start_search(own, {}, plan.k, restarts > 1 ? FutureDevice() : device,
                                       progress.part(0, 0));
      search.seed(random.fork(kSeeding));
      return MedoidFit{
          search.swap_eagerly(shuffled(own.size(), random.fork(kVisiting)), plan.max_iterations)};
    };
    Medoids& result = results[number];
    result =
        (whole ? from_random_start(points) : on_sample(points, size, random, from_random_start))
            .medoids;
    if (!whole) result.loss = NearestMedoids(points, result.points).loss();
  });
  return {std::ranges::min(results, {}, &Medoids::loss), restarts};
}

}  // namespace

MedoidFit rough_medoids(const Points& points, const MedoidPlan& plan, const Progress& progress) {
  return best_of_restarts(points, plan, {}, progress);
}

MedoidFit fit_medoids(const Points& points, const MedoidPlan& plan, const FutureDevice& device,
                      const Progress& progress) {
  const Random random(plan.seed);
  const bool is_sampled = points.size() > plan.sample_size;
  const bool is_pam = plan.algorithm == MedoidAlgorithm::kPam;
  const bool is_given = !plan.start.empty();
  MedoidFit fit{{plan.start}};
  if (!is_given && is_sampled) {
    fit = on_sample(points, plan.sample_size, random, [&](const Points& sample) {
      return fit_medoids(sample, plan, device, progress.part(0, 0.5));
    });
  } else if (!is_given && !is_pam) {
    fit = best_of_restarts(points, plan, device, progress);
    if (is_small(points, plan.k)) return fit;
  }

  SwapSearch search = start_search(points, fit.medoids.points, plan.k, device,
                                   progress.part(is_sampled ? 0.5 : 0, 1));
  if (is_pam && !is_sampled) {
    search.build();
    return {search.swap_best(plan.max_iterations)};
  }
  search.seed(random.fork(kSeeding));
  const bool settles = is_sampled || !is_small(points, plan.k);
  if (settles) fit.medoids = search.settle(plan.max_iterations);
  if (!is_sampled) {
    fit.medoids = search.swap_eagerly(shuffled(points.size(), random.fork(kVisiting)),
                                      plan.max_iterations, settles);
  }
  return fit;
}

}  // namespace geocluster
