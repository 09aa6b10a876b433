#pragma once

#include "geocluster/core/pairwise/dissimilarity.hpp"
#include "geocluster/cuda/warp.cuh"

namespace geocluster::cuda {

static_assert(kTilePoints == kWarp && kRowPadding == 4);

/// The dissimilarities between kAtOnce rows, which the warp shares, and this lane's point in each of
/// kTiles consecutive tiles of a panel. All stay in registers.
template <Form kForm, Heading kHeading, int kTiles>
struct PairBlock {
  float at[kAtOnce][kTiles] = {};

  __device__ __forceinline__ PairBlock(const PointTable& points, const float* const (&rows)[kAtOnce],
                                       const float* tiles) {
    const float* own = tiles + lane();
    int band = 0;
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
  template <bool kAllExist>
  __device__ __forceinline__ void add_bands(const PointTable& points,
                                            const float* const (&rows)[kAtOnce], const float* own,
                                            int first) {
    Quad<float> shared[kAtOnce];
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r) {
      const float4 four = __ldg(reinterpret_cast<const float4*>(rows[r] + first));
      shared[r] = {{four.x, four.y, four.z, four.w}};
    }
#pragma unroll
    for (int b = 0; b < kRowPadding; ++b) {
      if (!kAllExist && first + b >= points.bands) break;
#pragma unroll
      for (int t = 0; t < kTiles; ++t) {
        const float mine = __ldg(own + static_cast<std::ptrdiff_t>(t * points.bands + first) * kWarp + b * kWarp);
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
