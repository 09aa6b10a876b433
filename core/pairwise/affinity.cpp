#include "geocluster/core/pairwise/affinity.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/pairwise/exemplars.hpp"
#include "geocluster/core/pairwise/messages.hpp"
#include "geocluster/core/pairwise/nearest_medoids.hpp"
#include "geocluster/core/pairwise/with_engine.hpp"

namespace geocluster {
namespace {

// Two sets of exemplars with the same net similarity can keep the messages swinging. Noise in the
// preferences parts them, if it is well above the rounding of float32.
constexpr double kNoise = 0x1p-16;
constexpr float kReinforcement = 0.002F;
constexpr std::size_t kUnaidedIterations = 700;
constexpr std::size_t kMostSwings = 12;
// Points are merged as if their preferences were this much nearer to 0.
constexpr double kMergingRatio = 256;

/// Counts how often the number of exemplars leaps the other way than it last did.
class Swings {
 public:
  std::size_t count_with(std::size_t before, std::size_t after) {
    constexpr std::size_t kLeastLeap = 64;
    const auto [fewer, more] = std::minmax(before, after);
    if (more > fewer + fewer / 8 + kLeastLeap && (after > before) == (count_ % 2 == 0)) ++count_;
    return count_;
  }

 private:
  std::size_t count_ = 0;
};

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

}  // namespace

Affinity::Affinity(const Points& points, const AffinityRules& rules, FutureDevice device,
                   std::size_t host_bytes, const Progress& progress)
    : points_(points),
      rules_(rules),
      device_(std::move(device)),
      message_bytes_(room_for_messages(points.size(), host_bytes)),
      tiled_(points, progress),
      center_(best_members(points, std::vector<double>(points.size()), {0}, progress).front()),
      cost_of_one_(NearestMedoids(points, {center_}).real_loss()) {}

Exemplars Affinity::run(std::span<const double> preferences, const Progress& progress) const {
  const auto [lowest, highest] = std::ranges::minmax(preferences);
  if (lowest >= 0) return {points_.indices()};
  // No second exemplar could pay for itself, and messages of that size would drown the
  // similarities.
  if (points_.size() == 1 || highest <= -cost_of_one_ - (highest - lowest)) {
    return {best_members(points_, preferences, {0}, progress)};
  }

  const std::vector<float> noisy = with_noise(preferences);
  Exemplars exemplars;
  try {
    exemplars = with_engine(device_, message_bytes_, [&](std::unique_ptr<PairEngine> engine) {
      return iterate(preferences, noisy, std::move(engine), progress);
    });
  } catch (const OutOfRoom&) {
    const std::size_t most = std::max(Messages::most_bytes(tiled_, noisy), message_bytes_ + 1);
    throw too_little_memory(points_.size(), most - message_bytes_);
  }
  return exemplars.points.empty() ? run_merged(preferences, progress) : exemplars;
}

Exemplars Affinity::run_merged(std::span<const double> preferences,
                               const Progress& progress) const {
  std::vector<double> finer(preferences.size());
  std::ranges::transform(preferences, finer.begin(), [](double p) { return p / kMergingRatio; });
  const std::vector<PointIndex> kept = best_members(
      points_, preferences, greedy_exemplars(points_, finer, center_, progress), progress);
  const std::vector<std::uint32_t> labels = nearest_exemplars(points_, kept);
  std::vector<std::uint32_t> weights(kept.size());
  for (PointIndex i = 0; i < points_.size(); ++i) weights[labels[i]] += points_[i].weight;
  std::vector<double> own(kept.size());
  std::ranges::transform(kept, own.begin(), [&](PointIndex i) { return preferences[i]; });

  const Points merged = points_.select(kept, weights);
  AffinityRules rules = rules_;
  rules.most_aid = Aid::kReinforcement;
  Exemplars result = Affinity(merged, rules, device_, message_bytes_, progress).run(own, progress);
  for (PointIndex& exemplar : result.points) exemplar = kept[exemplar];
  result.points = best_members(points_, preferences, result.points, progress);
  result.aid = Aid::kMerging;
  return result;
}

std::vector<float> Affinity::with_noise(std::span<const double> preferences) const {
  // Beyond these bounds, a point is always or never an exemplar.
  const double most = points_.largest();
  const double least = std::min(0.0, std::ranges::max(preferences)) -
                       2 * most * static_cast<double>(points_.total_weight());
  const Random random = stream_of(rules_.seed, Stream::kNoise);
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
  Swings swings;
  while (!result.converged && result.changes.size() < rules_.max_iterations) {
    if (rules_.most_aid != Aid::kNone && result.changes.size() == kUnaidedIterations) {
      result.aid = Aid::kReinforcement;
    }
    std::vector<PointIndex> exemplars =
        messages.iterate(result.aid == Aid::kNone ? 0 : kReinforcement);
    if (rules_.most_aid == Aid::kMerging &&
        swings.count_with(met.back().size(), exemplars.size()) > kMostSwings) {
      return result;
    }
    std::vector<PointIndex> changed;
    std::ranges::set_symmetric_difference(exemplars, met.back(), std::back_inserter(changed));
    result.changes.push_back(changed.size());
    stable = changed.empty() ? stable + 1 : 1;
    result.converged = !exemplars.empty() && stable >= rules_.stable_iterations;
    if (!changed.empty()) met.push_back(std::move(exemplars));
    progress.report_step(result.changes.size(), rules_.stable_iterations);
  }

  std::vector<PointIndex> best = met.back();
  if (!result.converged) {
    std::erase(met, std::vector<PointIndex>());
    met.push_back(best_members(
        points_, preferences, greedy_exemplars(points_, preferences, center_, progress), progress));
    best = std::ranges::max(met, {}, [&](const std::vector<PointIndex>& exemplars) {
      progress.poll();
      return net_similarity(points_, preferences, exemplars);
    });
  }
  result.points = best_members(points_, preferences, best, progress);
  return result;
}

}  // namespace geocluster
