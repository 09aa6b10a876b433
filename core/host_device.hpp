#pragma once

// Marks arithmetic that the CPU and GPU kernels share, so that it is written once.
#ifdef __CUDACC__
#define GEOCLUSTER_HOST_DEVICE __host__ __device__ __forceinline__
#define GEOCLUSTER_UNROLL _Pragma("unroll")
#else
#define GEOCLUSTER_HOST_DEVICE [[gnu::always_inline]] inline
#define GEOCLUSTER_UNROLL _Pragma("GCC unroll 32")
#endif

namespace geocluster {

// Unlike std::min and std::max, these return values, which vectorizes.
template <typename T>
GEOCLUSTER_HOST_DEVICE T lesser(T a, T b) {
#ifdef __CUDA_ARCH__
  return min(a, b);
#else
  return a < b ? a : b;
#endif
}

template <typename T>
GEOCLUSTER_HOST_DEVICE T greater(T a, T b) {
#ifdef __CUDA_ARCH__
  return max(a, b);
#else
  return a > b ? a : b;
#endif
}

}  // namespace geocluster
