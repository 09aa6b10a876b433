#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "geocluster/core/error.hpp"

namespace geocluster::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw Error(std::string("the GPU failed while ") + action + ": " + cudaGetErrorString(status) +
              "; --device cpu gives the same result without it");
}

/// Each thread queues work on its own stream, and waits for it before handing results on.
inline void wait_for_stream(const char* action) {
  check(cudaStreamSynchronize(cudaStreamPerThread), action);
}

}  // namespace geocluster::cuda
