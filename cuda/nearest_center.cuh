#pragma once

#include <limits>

#include "geocluster/core/center_table.hpp"
#include "geocluster/cuda/assign_kernel.hpp"
#include "geocluster/cuda/stage.cuh"

namespace geocluster::cuda {

/// The scores of one group of centres for a thread's samples: the distances, less `norm`.
struct GroupScores {
  float score[kPerThread][kGroupSize];
  float norm[kPerThread];
};

/// Scores the warp's samples from `first`. Their first slab must have been requested.
template <typename T>
__device__ __forceinline__ GroupScores score_group(Stage<T>& stage, int first,
                                                   const CenterTable& table, int group) {
  struct alignas(Quad<float>) Row {
    float at[kGroupSize];
  };
  const Row* rows = reinterpret_cast<const Row*>(table.screen) + (group * (1 + table.bands));

  GroupScores sums{};
  const auto add_band = [&](int slab, int b) {
    const Quad<T> x = stage.values(b - slab);
    const Row slopes = rows[1 + b];
    for (int i = 0; i < kPerThread; ++i) {
      const float y = to_screen(x.at[i], table.terms[b]);
      sums.norm[i] = fmaf(y, y, sums.norm[i]);
      for (int j = 0; j < kGroupSize; ++j) {
        sums.score[i][j] = fmaf(y, slopes.at[j], sums.score[i][j]);
      }
    }
  };

  stage.wait();
  const Row offsets = rows[0];
  for (auto& scores : sums.score) {
    for (int j = 0; j < kGroupSize; ++j) scores[j] = offsets.at[j];
  }
  // Outside the loop, the first band adds to the offsets with no copy of them.
  add_band(0, 0);
  for (int slab = 0, b = 1;; slab = b) {
    const int end = min(slab + Stage<T>::kSlabBands, table.bands);
#pragma unroll 2
    for (; b < end; ++b) add_band(slab, b);
    if (end == table.bands) return sums;
    stage.request_values(first, end);
    stage.wait();
  }
}

/// Follows one sample's best score through the groups.
class Contest {
 public:
  static constexpr int kInDoubt = -1;

  __device__ void enter(const float (&scores)[kGroupSize], float norm, int group,
                        const CenterTable& table) {
    const float earlier_best = best_;
    for (const float score : scores) best_ = fminf(best_, score);
    const float distance = best_ + norm;
    const float bar = best_ + fmaf(norm + distance, table.rounding, table.slack);

    // Collects the sign bits: one for each score under the bar.
    unsigned close = 0;
    for (int j = kGroupSize - 1; j >= 0; --j) {
      close = __funnelshift_l(__float_as_uint(scores[j] - bar), close, 1);
    }
    if (close == 0) return;
    const bool alone = __popc(close) == 1 && earlier_best >= bar;
    winner_ = alone ? (group * kGroupSize) + __ffs(static_cast<int>(close)) - 1 : kInDoubt;
  }

  /// The nearest centre, or kInDoubt if another is within the screen's error of it.
  __device__ int winner() const { return winner_; }

 private:
  float best_ = std::numeric_limits<float>::infinity();
  int winner_ = kInDoubt;
};

/// The exact label of one sample, found by a whole warp that shares out the centres.
template <typename T>
__device__ int recheck(const T* sample, std::size_t stride, const CenterTable& table) {
  Nearest nearest = exact_nearest(sample, stride, table, lane(), kWarp);
  for (int step = kWarp / 2; step > 0; step /= 2) {
    const Nearest other{__shfl_xor_sync(kWholeWarp, nearest.distance, step),
                        __shfl_xor_sync(kWholeWarp, nearest.cluster, step)};
    if (other.distance < nearest.distance ||
        (other.distance == nearest.distance && other.cluster < nearest.cluster)) {
      nearest = other;
    }
  }
  return nearest.cluster;
}

/// The exact labels of a thread's share of the samples from `first`, whose first slab must have
/// been requested. Calls `on_stage_free()` as soon as it can. Every thread of the warp must call
/// it.
template <typename T, typename Callback>
__device__ __forceinline__ Quad<Label> find_labels(const DeviceSamples& samples, int first,
                                                   Stage<T>& stage, const CenterTable& table,
                                                   const Callback& on_stage_free) {
  Contest contests[kPerThread];
  int group = 0;
  do {
    const GroupScores sums = score_group(stage, first, table, group);
    if (group + 1 == table.groups) {
      on_stage_free();
    } else if (table.bands > Stage<T>::kSlabBands) {
      stage.request_values(first, 0);
    }
#pragma unroll
    for (int i = 0; i < kPerThread; ++i) {
      contests[i].enter(sums.score[i], sums.norm[i], group, table);
    }
  } while (++group < table.groups);

  const int present = static_cast<int>(samples.count) - (first + lane() * kPerThread);
  Quad<Label> labels{};
  unsigned doubtful = 0;
  for (int i = 0; i < kPerThread; ++i) {
    labels.at[i] = static_cast<Label>(contests[i].winner());
    doubtful |= contests[i].winner() == Contest::kInDoubt && i < present ? 1U << i : 0;
  }
  while (const unsigned asking = __ballot_sync(kWholeWarp, doubtful != 0)) {
    const int owner = __ffs(static_cast<int>(asking)) - 1;
    const int asked = __ffs(__shfl_sync(kWholeWarp, static_cast<int>(doubtful), owner)) - 1;
    const int label =
        recheck(static_cast<const T*>(samples.values) + (first + owner * kPerThread + asked),
                samples.stride, table);
    if (lane() != owner) continue;
    // An index known only at run time would move the labels out of registers.
    for (int i = 0; i < kPerThread; ++i) {
      labels.at[i] = i == asked ? static_cast<Label>(label) : labels.at[i];
    }
    doubtful &= doubtful - 1;
  }
  return labels;
}

}  // namespace geocluster::cuda
