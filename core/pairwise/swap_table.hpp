#pragma once

// The arithmetic of scoring swaps of medoids, shared by every back end.
//
// If a candidate is added, each point pays the lesser of its costs to the candidate and to its
// medoid. If that medoid is removed too, its second nearest takes its place. So one pass over the
// points, grouped by medoid, scores all k swaps (Schubert and Rousseeuw, 2021). Costs and weights
// are integers, so sums are exact in any order.

#include <cstdint>
#include <limits>

#include "geocluster/core/pairwise/dissimilarity.hpp"

namespace geocluster {

using Cost = std::uint32_t;
/// A sum of weight x cost. Weights total under 2^32, so it cannot overflow.
using Loss = std::uint64_t;

/// Above the cost of any pair.
inline constexpr Cost kNoMedoid = std::numeric_limits<std::int32_t>::max();

/// It stops just short of kNoMedoid.
GEOCLUSTER_HOST_DEVICE Cost to_cost(float dissimilarity, float scale) {
  return static_cast<Cost>(
      static_cast<std::int32_t>(lesser(dissimilarity * scale, 0x1.FFFFFEp30F)));
}

/// A point, and its costs to its two nearest medoids.
struct alignas(16) Demand {
  PointIndex point;
  std::uint32_t weight;
  Cost nearest;
  Cost second;
};

/// Consecutive demands of one medoid. Weightless ones fill it to a multiple of kAtOnce.
struct DemandRun {
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t medoid;
};

/// What the points of a run pay once a candidate is added, if their medoid is kept or removed.
struct alignas(16) RunLoss {
  Loss kept;
  Loss removed;
};

struct SwapScore {
  Loss if_added;
  Loss if_swapped;  ///< For the best `medoid`; ties go to the earlier one.
  std::uint32_t medoid;
};

/// The pointers address the memory of the device that scores.
struct SwapTable {
  PointTable points;
  float cost_scale;
  Demand* demands;
  DemandRun* runs;  ///< In order of medoid. Each has at least one.
  std::uint32_t run_count;
  PointIndex* candidates;
  std::uint32_t candidate_count;
  float* panel;     ///< Room for the candidates.
  RunLoss* losses;  ///< Room for run after run, each with `lanes` of them.
  std::uint32_t lanes;
  SwapScore* scores;
};

/// The candidates are padded to a multiple of this many lanes.
inline constexpr std::uint32_t kLanePadding = 4 * kTilePoints;

/// Puts a candidate in the panel. Lanes past the last repeat it.
GEOCLUSTER_HOST_DEVICE void pack_candidate(const SwapTable& table, std::uint32_t lane) {
  table.points.pack(table.candidates[lesser(lane, table.candidate_count - 1)], table.panel, lane);
}

GEOCLUSTER_HOST_DEVICE void add_demand(const Demand& demand, Cost to_candidate, Loss& kept,
                                       Loss& removed) {
  kept += Loss{demand.weight} * lesser(to_candidate, demand.nearest);
  removed += Loss{demand.weight} * lesser(to_candidate, demand.second);
}

/// Sums up a candidate's runs.
GEOCLUSTER_HOST_DEVICE void score_candidate(const SwapTable& table, std::uint32_t lane) {
  SwapScore score{0, std::numeric_limits<Loss>::max(), 0};
  Loss rise = 0;
  for (std::uint32_t r = 0; r < table.run_count; ++r) {
    const RunLoss loss = table.losses[std::size_t{r} * table.lanes + lane];
    const std::uint32_t medoid = table.runs[r].medoid;
    score.if_added += loss.kept;
    rise += loss.removed - loss.kept;
    if (r + 1 < table.run_count && table.runs[r + 1].medoid == medoid) continue;
    if (rise < score.if_swapped) score = {score.if_added, rise, medoid};
    rise = 0;
  }
  score.if_swapped += score.if_added;
  table.scores[lane] = score;
}

}  // namespace geocluster
