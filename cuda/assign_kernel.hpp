#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <span>

#include "geocluster/core/center_table.hpp"
#include "geocluster/core/samples.hpp"

namespace geocluster::cuda {

/// Centres that the kernel scores at once.
inline constexpr int kGroupSize = 16;

/// Samples and their labels in GPU memory, both padded to kSamplePadding.
struct DeviceSamples {
  const void* values;
  Label* labels;
  std::size_t count;
  std::size_t stride;
};

/// Queues one fused pass over all of `blocks` on the calling thread's stream. It labels them and,
/// as `kind` asks, updates the cells of a Tally. `table` and `cells` address GPU memory.
void launch_assign(SampleType type, std::span<const DeviceSamples> blocks, const CenterTable& table,
                   PassKind kind, std::int64_t* cells);

/// Fails if this build holds no code that the GPU can run.
cudaError_t load_kernels();

}  // namespace geocluster::cuda
