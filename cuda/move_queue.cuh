#pragma once

#include "geocluster/cuda/warp.cuh"

namespace geocluster::cuda {

/// A sample that changes cluster.
struct alignas(8) Move {
  int position;
  Label from;
  Label to;
};

/// Gathers a warp's moves until each lane has one to tally. Few samples move in most passes, and
/// tallying them as they come would idle the other lanes. The whole warp must make each call.
class MoveQueue {
 public:
  static constexpr int kCapacity = kWarp + kPerWarp;

  /// `storage` is in shared memory, and holds kCapacity moves.
  __device__ explicit MoveQueue(Move* storage) : moves_(storage) {}

  __device__ void push_if(bool moved, const Move& move) {
    const unsigned movers = __ballot_sync(kWholeWarp, static_cast<int>(moved));
    if (moved) moves_[size_ + __popc(movers & ((1U << lane()) - 1))] = move;
    size_ += __popc(movers);
  }

  /// Calls `tally(move)` until fewer than `batch` moves are left.
  template <typename Tally>
  __device__ void drain(int batch, const Tally& tally) {
    __syncwarp();
    while (size_ >= batch) {
      const int taken = min(size_, kWarp);
      size_ -= taken;
      drained_ += taken;
      if (lane() < taken) tally(Move(moves_[size_ + lane()]));
    }
    __syncwarp();
  }

  __device__ int drained() const { return drained_; }

 private:
  Move* moves_;
  int size_ = 0;
  int drained_ = 0;
};

}  // namespace geocluster::cuda
