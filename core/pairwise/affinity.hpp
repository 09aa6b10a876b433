#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/device.hpp"
#include "geocluster/core/pairwise/tiled_points.hpp"

namespace geocluster {

/// What makes messages settle that would otherwise swing for ever.
enum class Aid : std::uint8_t {
  kNone,
  /// A few points keep changing. From a late iteration on, each exemplar's preference rises a
  /// little and every other's falls.
  kReinforcement,
  /// A crowd of points that are all but equal turns exemplar as one. The run starts again, with
  /// such points merged.
  kMerging,
};
inline constexpr std::array kAidNames{"none", "reinforcement", "merging"};

struct AffinityRules {
  double damping = 0.9;
  std::size_t max_iterations = 1000;
  std::size_t stable_iterations = 100;
  std::uint64_t seed = 0;
  Aid most_aid = Aid::kMerging;
};

struct Exemplars {
  std::vector<PointIndex> points;  ///< In rising order.
  bool converged = true;
  Aid aid = Aid::kNone;
  /// Points that became or ceased to be exemplars, in each iteration.
  std::vector<std::uint64_t> changes{};
};

/// Affinity propagation over one set of points, for any preferences.
class Affinity {
 public:
  /// `points` must outlive it. It throws an Error that names the memory needed, now or in run(),
  /// sooner than take more than `host_bytes`.
  Affinity(const Points& points, const AffinityRules& rules, FutureDevice device,
           std::size_t host_bytes, const Progress& progress = {});

  /// Similarity is minus weight x dissimilarity, and `preferences` are in its units. If the run
  /// does not converge, it gives the best exemplars that it met, or greedy ones if those are
  /// better.
  Exemplars run(std::span<const double> preferences, const Progress& progress = {}) const;

  /// The exemplar of the best single cluster.
  PointIndex center() const { return center_; }
  /// What that cluster pays, apart from its preference.
  double cost_of_one() const { return cost_of_one_; }

 private:
  std::vector<float> with_noise(std::span<const double> preferences) const;
  Exemplars run_merged(std::span<const double> preferences, const Progress& progress) const;
  /// It has no points if they need merging.
  Exemplars iterate(std::span<const double> preferences, std::span<const float> noisy,
                    std::unique_ptr<PairEngine> engine, const Progress& progress) const;

  const Points& points_;
  AffinityRules rules_;
  FutureDevice device_;
  std::size_t message_bytes_;
  TiledPoints tiled_;
  PointIndex center_;
  double cost_of_one_;
};

}  // namespace geocluster
