#pragma once

#include "geocluster/core/pairwise/dissimilarity.hpp"
#include "geocluster/cuda/warp.cuh"

namespace geocluster::cuda {

static_assert(kTilePoints == kWarp && kRowPadding == 4);

/// The dissimilarities between kAtOnce rows, which the warp shares, and this lane's point in each
/// of kTiles consecutive tiles of a panel. All stay in registers.
template <Form kForm, Heading kHeading, int kTiles>
struct PairBlock {
  float at[kAtOnce][kTiles] = {};

  __device__ __forceinline__ PairBlock(const PointTable& points,
                                       const PointIndex (&shared)[kAtOnce], const float* tiles) {
    const float4* rows[kAtOnce];
    const float* own[kTiles];
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r)
      rows[r] = reinterpret_cast<const float4*>(points.row(shared[r]));
#pragma unroll
    for (int t = 0; t < kTiles; ++t) own[t] = tiles + points.in_panel(t * kWarp) + lane();
    int band = 0;
#pragma unroll 1
    for (; band + kRowPadding <= points.bands; band += kRowPadding) {
      add_bands<true>(points, rows, own, band);
    }
    if (band < points.bands) add_bands<false>(points, rows, own, band);
#pragma unroll
    for (auto& row : at) {
#pragma unroll
      for (float& sum : row) sum = finish_sum<kForm>(sum);
    }
  }

 private:
  /// Moves the pointers on.
  template <bool kAllExist>
  __device__ __forceinline__ void add_bands(const PointTable& points,
                                            const float4* (&rows)[kAtOnce],
                                            const float* (&own)[kTiles], int first) {
    Quad<float> shared[kAtOnce];
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r) {
      const float4 four = __ldg(rows[r]++);
      shared[r] = {{four.x, four.y, four.z, four.w}};
    }
#pragma unroll
    for (int b = 0; b < kRowPadding; ++b) {
      if (!kAllExist && first + b >= points.bands) break;
#pragma unroll
      for (int t = 0; t < kTiles; ++t) {
        const float mine = __ldg(own[t]);
        own[t] += kWarp;
#pragma unroll
        for (int r = 0; r < kAtOnce; ++r) {
          constexpr bool kToLanes = kHeading == Heading::kToLanes;
          const float theirs = shared[r].at[b];
          at[r][t] = add_band<kForm>(at[r][t], kToLanes ? theirs : mine, kToLanes ? mine : theirs,
                                     first + b, points);
        }
      }
    }
  }
};

}  // namespace geocluster::cuda
