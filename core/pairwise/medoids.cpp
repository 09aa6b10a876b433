#include "geocluster/core/pairwise/medoids.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/pairwise/with_engine.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/core/weights.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostRestarts = 16;
// Swaps take little memory, and the job has planned for it.
constexpr std::size_t kAnyBytes = std::numeric_limits<std::size_t>::max();

std::size_t restart_sample_size(std::size_t k) { return std::max<std::size_t>(1536, 32 * k); }

/// If so, each restart takes all the points.
bool is_small(const Points& points, std::size_t k) {
  return points.size() <= 2 * restart_sample_size(k);
}

SwapSearch search_from(const std::vector<PointIndex>& start, const Points& points, std::size_t k,
                       const FutureDevice& device, const Progress& progress) {
  return with_engine(device, kAnyBytes, [&](std::unique_ptr<PairEngine> engine) {
    return SwapSearch(points, start, k, std::move(engine), progress);
  });
}

/// What `fit` finds among `count` draws from `points`, as indices of `points`.
template <typename Fit>
MedoidFit on_sample(const Points& points, std::size_t count, std::uint64_t seed, const Fit& fit) {
  const PointSample sample = draw_points(points, count, stream_of(seed, Stream::kSampling));
  MedoidFit found = fit(points.select(sample.chosen, sample.draws));
  for (PointIndex& medoid : found.medoids.points) medoid = sample.chosen[medoid];
  return found;
}

Medoids faster_pam(const Points& points, const MedoidPlan& plan, const FutureDevice& device,
                   const Progress& progress) {
  SwapSearch search = search_from(plan.start, points, plan.k, device, progress);
  search.seed(stream_of(plan.seed, Stream::kSeeding));
  const bool settles = !is_small(points, plan.k);
  if (settles) search.settle(plan.max_iterations);
  return search.swap_eagerly(shuffled(points.size(), stream_of(plan.seed, Stream::kVisiting)),
                             plan.max_iterations, settles);
}

MedoidFit fit_exactly(const Points& points, MedoidPlan plan, const FutureDevice& device,
                      const Progress& progress) {
  if (plan.algorithm == MedoidAlgorithm::kPam) {
    SwapSearch search = search_from(plan.start, points, plan.k, device, progress);
    search.build();
    return {search.swap_best(plan.max_iterations)};
  }
  MedoidFit fit;
  if (plan.start.empty()) {
    fit = best_of_restarts(points, plan, device, progress);
    if (is_small(points, plan.k)) return fit;
    plan.start = fit.medoids.points;
  }
  fit.medoids = faster_pam(points, plan, device, progress);
  return fit;
}

}  // namespace

MedoidFit best_of_restarts(const Points& points, const MedoidPlan& plan, const FutureDevice& device,
                           const Progress& progress) {
  const bool takes_all = is_small(points, plan.k);
  const std::size_t size = takes_all ? points.size() : restart_sample_size(plan.k);
  const std::size_t work = size * size * static_cast<std::size_t>(points.table().bands + 16);
  const std::size_t restarts = plan.restarts.value_or(
      std::clamp<std::size_t>((std::size_t{1} << 31) / work, 1, kMostRestarts));
  // A GPU gains nothing on fits so small that there are several.
  const FutureDevice chosen = restarts > 1 ? already_started(cpu::make_device()) : device;
  std::vector<Medoids> results(restarts);
  parallel_each(restarts, [&](std::size_t number) {
    MedoidPlan own = plan;
    own.seed = stream_of(plan.seed, Stream::kRestarts).bits(number);
    const auto fit = [&](const Points& part) {
      return MedoidFit{faster_pam(part, own, chosen, progress.part(0, 0))};
    };
    Medoids& result = results[number] =
        (takes_all ? fit(points) : on_sample(points, size, own.seed, fit)).medoids;
    if (!takes_all) result.loss = NearestMedoids(points, result.points).real_loss();
  });
  return {std::ranges::min(results, {}, &Medoids::loss), restarts};
}

MedoidFit fit_medoids(const Points& points, const MedoidPlan& plan, const FutureDevice& device,
                      const Progress& progress) {
  if (points.size() <= plan.sample_size) return fit_exactly(points, plan, device, progress);
  MedoidFit fit{{plan.start}};
  if (plan.start.empty()) {
    fit = on_sample(points, plan.sample_size, plan.seed, [&](const Points& sample) {
      return fit_exactly(sample, plan, device, progress.part(0, 0.5));
    });
  }
  SwapSearch search =
      search_from(fit.medoids.points, points, plan.k, device, progress.part(0.5, 1));
  search.seed(stream_of(plan.seed, Stream::kSeeding));
  fit.medoids = search.settle(plan.max_iterations);
  return fit;
}

}  // namespace geocluster
