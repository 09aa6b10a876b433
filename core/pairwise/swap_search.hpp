#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/pairwise/swap_scorer.hpp"
#include "geocluster/core/progress.hpp"

namespace geocluster {

struct Medoids {
  std::vector<PointIndex> points;
  double loss = 0;                     ///< Weight x dissimilarity, summed.
  std::vector<std::uint64_t> swaps{};  ///< In each iteration.
  bool converged = false;              ///< No swap that was to be tried lowers the loss.
};

/// The steps by which k medoids are chosen and improved. No result depends on the engine.
class SwapSearch {
 public:
  /// `points` must outlive it. `start` may hold fewer than `k`.
  SwapSearch(const Points& points, const std::vector<PointIndex>& start, std::size_t k,
             std::unique_ptr<PairEngine> engine, Progress progress = {});

  /// Each adds medoids until there are k, or the loss is 0. This is PAM's BUILD: it takes the point
  /// that lowers the loss most.
  void build();
  /// This draws points in proportion to their loss.
  void seed(Random random);

  /// PAM's SWAP (Kaufman and Rousseeuw, 1990): an iteration makes the best swap of all.
  Medoids swap_best(std::size_t max_iterations);
  /// FasterPAM (Schubert and Rousseeuw, 2021): an iteration visits every point in `order`, and
  /// swaps as soon as that gains. With `settles`, each swap is followed by settle().
  Medoids swap_eagerly(std::span<const PointIndex> order, std::size_t max_iterations,
                       bool settles = false);
  /// Swaps eagerly among only the likeliest points: those next to a medoid, and the worst served.
  /// It takes linear time, and leaves few swaps for the quadratic steps to find.
  Medoids settle(std::size_t max_iterations);

 private:
  /// The point with the least `loss`, and its score. Ties go to the earlier one.
  std::pair<PointIndex, SwapScore> best_of(std::span<const PointIndex> all, Loss SwapScore::* loss);
  std::vector<PointIndex> likeliest_points() const;
  std::vector<SwapScore> score(std::span<const PointIndex> candidates);
  void replace(std::uint32_t position, PointIndex point);
  Medoids with_state(Medoids result) const;

  std::size_t k_;
  NearestMedoids state_;
  SwapScorer scorer_;
  bool scorer_is_stale_ = true;
  Progress progress_;
};

}  // namespace geocluster
