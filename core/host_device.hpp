#pragma once

// Marks arithmetic that the CPU and GPU kernels share, so that it is written once.
#ifdef __CUDACC__
#define GEOCLUSTER_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define GEOCLUSTER_HOST_DEVICE [[gnu::always_inline]] inline
#endif
