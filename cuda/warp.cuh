#pragma once

#include "geocluster/core/samples.hpp"

namespace geocluster::cuda {

inline constexpr int kWarp = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;
/// Each thread takes this many consecutive samples at a time.
inline constexpr int kPerThread = 4;
inline constexpr int kPerWarp = kWarp * kPerThread;
static_assert(kSamplePadding % kPerWarp == 0, "warps stay whole");

/// Consecutive values, aligned so that they move as one word.
template <typename T>
struct alignas(sizeof(T) * kPerThread < 16 ? sizeof(T) * kPerThread : 16) Quad {
  T at[kPerThread];
};

/// Of values that no kernel is changing.
__device__ inline Quad<float> load_quad(const float4* values) {
  const float4 four = __ldg(values);
  return {{four.x, four.y, four.z, four.w}};
}

__device__ inline bool any_lane(bool holds) { return __any_sync(kWholeWarp, holds ? 1 : 0) != 0; }

__device__ inline int lane() { return static_cast<int>(threadIdx.x % kWarp); }

}  // namespace geocluster::cuda
