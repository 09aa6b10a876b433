#pragma once

#include <cuda_pipeline_primitives.h>

#include <algorithm>

#include "geocluster/cuda/assign_kernel.hpp"
#include "geocluster/cuda/warp.cuh"

namespace geocluster::cuda {

/// A warp's samples in shared memory, a slab of bands at a time. They are copied in the background,
/// so the arithmetic never waits on a single load. The whole warp must make each call.
template <typename T>
class Stage {
 public:
  static constexpr int kSlabBands = 32 / sizeof(T);

  struct alignas(16) Storage {
    Quad<T> values[kSlabBands][kWarp];
    Quad<Label> labels[kWarp];
  };

  __device__ Stage(Storage& storage, const DeviceSamples& samples, int bands)
      : storage_(storage), samples_(samples), bands_(bands) {}

  /// Starts to copy a slab, from `first_band`, of the samples from `first`.
  __device__ void request_values(int first, int first_band) {
    copy(static_cast<const T*>(samples_.values) + first_band * samples_.stride + first,
         std::min(bands_ - first_band, int{kSlabBands}), storage_.values[0]);
  }

  __device__ void request_labels(int first) { copy(samples_.labels + first, 1, storage_.labels); }

  __device__ void wait() {
    __pipeline_wait_prior(0);
    __syncwarp();
  }

  /// This thread's part of what has arrived. `band` counts from the start of the slab.
  __device__ Quad<T> values(int band) const { return storage_.values[band][lane()]; }
  __device__ Quad<Label> labels() const { return storage_.labels[lane()]; }

 private:
  template <typename Value>
  __device__ void copy(const Value* from, int rows, Quad<Value>* to) {
    // Eight lanes share a row, and together copy a cache line at a time.
    constexpr int kLanesPerRow = 8;
    constexpr int kRowsAtOnce = kWarp / kLanesPerRow;
    constexpr int kPieceBytes = 16;
    constexpr int kPerPiece = kPieceBytes / sizeof(Value);
    const int row = lane() / kLanesPerRow;
    const int column = lane() % kLanesPerRow * kPerPiece;
    from += row * samples_.stride + column;
    Value* target = reinterpret_cast<Value*>(to) + (row * kPerWarp + column);

    __syncwarp();
#pragma unroll 1
    for (int left = rows - row; left > 0; left -= kRowsAtOnce) {
      for (int i = 0; i < kPerWarp; i += kLanesPerRow * kPerPiece) {
        __pipeline_memcpy_async(target + i, from + i, kPieceBytes);
      }
      from += kRowsAtOnce * samples_.stride;
      target += kRowsAtOnce * kPerWarp;
    }
    __pipeline_commit();
  }

  Storage& storage_;
  const DeviceSamples& samples_;
  int bands_;
};

}  // namespace geocluster::cuda
