#include "geocluster/core/pairwise/affinity.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_pair_engine.hpp"
#include "geocluster/core/pairwise/exemplars.hpp"
#include "geocluster/core/pairwise/messages.hpp"

namespace geocluster {
namespace {

// Two sets of exemplars with the same net similarity can keep the messages swinging. Noise in the
// preferences parts them, if it is well above the rounding of float32.
constexpr double kNoise = 0x1p-16;
constexpr float kReinforcement = 0.002F;

Error too_little_memory(std::size_t points, std::size_t more_bytes) {
  return Error{
      "affinity propagation on " + std::to_string(points) + " points needs up to " +
      std::to_string(divide_up(more_bytes, kMebibyte)) +
      "M more memory than the budget allows; raise --memory by that much, or lower --sample"};
}

std::size_t room_for_messages(std::size_t points, std::size_t host_bytes) {
  const std::size_t for_tiles = TiledPoints::bytes_needed(points);
  if (for_tiles + Messages::least_bytes(points) > host_bytes) {
    throw too_little_memory(points, for_tiles + Messages::most_bytes(points) - host_bytes);
  }
  return host_bytes - for_tiles;
}

double cost_of_one_cluster(const Points& points, const Progress& progress) {
  const std::vector<double> none(points.size());
  return -net_similarity(points, none, best_members(points, none, {0}, progress));
}

}  // namespace

Affinity::Affinity(const Points& points, const AffinityRules& rules, FutureDevice device,
                   std::size_t host_bytes, const Progress& progress)
    : points_(points),
      rules_(rules),
      device_(std::move(device)),
      message_bytes_(room_for_messages(points.size(), host_bytes)),
      tiled_(points, progress),
      cost_of_one_(cost_of_one_cluster(points, progress)) {}

Exemplars Affinity::run(std::span<const double> preferences, const Progress& progress) const {
  const auto [lowest, highest] = std::ranges::minmax(preferences);
  if (lowest >= 0) return {points_.indices()};
  // No second exemplar could pay for itself, and messages of that size would drown the
  // similarities.
  if (points_.size() == 1 || highest <= -cost_of_one_ - (highest - lowest)) {
    return {best_members(points_, preferences, {0}, progress)};
  }

  const std::vector<float> noisy = with_noise(preferences);
  const bool on_cpu = device_.get()->name() == "cpu";
  try {
    if (!on_cpu)
      return iterate(preferences, noisy, device_.get()->begin_pairs(message_bytes_), progress);
  } catch (const OutOfRoom&) {
    progress.poll();
  }
  try {
    return iterate(preferences, noisy, cpu::make_pair_engine(message_bytes_), progress);
  } catch (const OutOfRoom&) {
    const std::size_t most = std::max(Messages::most_bytes(tiled_, noisy), message_bytes_ + 1);
    throw too_little_memory(points_.size(), most - message_bytes_);
  }
}

std::vector<float> Affinity::with_noise(std::span<const double> preferences) const {
  // Beyond these bounds, a point is always or never an exemplar.
  const double most = points_.largest();
  const double least = std::min(0.0, std::ranges::max(preferences)) -
                       2 * most * static_cast<double>(points_.total_weight());
  const Random random = Random(rules_.seed).fork(1);
  std::vector<float> noisy(preferences.size());
  for (PointIndex i = 0; i < noisy.size(); ++i) {
    noisy[i] = static_cast<float>(std::clamp(preferences[i], least, most) *
                                  (1 + kNoise * (random.unit(points_[i].sample) - 0.5)));
  }
  return noisy;
}

Exemplars Affinity::iterate(std::span<const double> preferences, std::span<const float> noisy,
                            std::unique_ptr<PairEngine> engine, const Progress& progress) const {
  Messages messages(tiled_, noisy, static_cast<float>(rules_.damping), std::move(engine));
  Exemplars result{.points = {}, .converged = false};
  std::vector<std::vector<PointIndex>> met{{}};
  std::size_t stable = 0;
  while (!result.converged && result.changes.size() < rules_.max_iterations) {
    result.reinforced = result.reinforced || rules_.reinforce_from == result.changes.size();
    std::vector<PointIndex> exemplars = messages.iterate(result.reinforced ? kReinforcement : 0);
    std::vector<PointIndex> changed;
    std::ranges::set_symmetric_difference(exemplars, met.back(), std::back_inserter(changed));
    result.changes.push_back(changed.size());
    stable = changed.empty() ? stable + 1 : 1;
    result.converged = !exemplars.empty() && stable >= rules_.stable_iterations;
    if (!changed.empty()) met.push_back(std::move(exemplars));
    progress.report_step(result.changes.size(), rules_.stable_iterations);
  }

  std::vector<PointIndex> best = met.back();
  if (!result.converged || result.reinforced) {
    std::erase(met, std::vector<PointIndex>());
    const std::vector<float> evidence = messages.evidence();
    met.push_back({static_cast<PointIndex>(std::ranges::max_element(evidence) - evidence.begin())});
    best = std::ranges::max(met, {}, [&](const std::vector<PointIndex>& exemplars) {
      progress.poll();
      return net_similarity(points_, preferences, exemplars);
    });
  }
  result.points = best_members(points_, preferences, best, progress);
  return result;
}

}  // namespace geocluster
