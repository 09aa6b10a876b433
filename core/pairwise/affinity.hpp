#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geocluster/core/device.hpp"
#include "geocluster/core/pairwise/tiled_points.hpp"

namespace geocluster {

struct AffinityRules {
  double damping = 0.9;
  std::size_t max_iterations = 1000;
  std::size_t stable_iterations = 100;
  std::uint64_t seed = 0;
  /// Messages can swing for ever, at any damping. From this iteration on, each exemplar's
  /// preference rises a little and every other's falls, so that points in doubt settle.
  std::optional<std::size_t> reinforce_from = 700;
};

struct Exemplars {
  std::vector<PointIndex> points;  ///< In rising order.
  bool converged = true;
  bool reinforced = false;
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
  /// does not converge unaided, it gives the best exemplars that it met.
  Exemplars run(std::span<const double> preferences, const Progress& progress = {}) const;

  /// What the best single cluster pays, apart from its preference.
  double cost_of_one() const { return cost_of_one_; }

 private:
  std::vector<float> with_noise(std::span<const double> preferences) const;
  Exemplars iterate(std::span<const double> preferences, std::span<const float> noisy,
                    std::unique_ptr<PairEngine> engine, const Progress& progress) const;

  const Points& points_;
  AffinityRules rules_;
  FutureDevice device_;
  std::size_t message_bytes_;
  TiledPoints tiled_;
  double cost_of_one_;
};

}  // namespace geocluster
