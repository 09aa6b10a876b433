#include <algorithm>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/range_kernel.hpp"
#include "geocluster/cuda/warp.cuh"

namespace geocluster::cuda {
namespace {

using mafia::kTileSamples;

constexpr unsigned kTileWords = kTileSamples / kWarp;
constexpr unsigned kLaneWords = kTileWords / kWarp;
constexpr unsigned kThreads = 256;
constexpr unsigned kWarps = kThreads / kWarp;
constexpr std::size_t kHistogramSamples = 4 * kTileSamples;

unsigned blocks_for(std::size_t items, std::size_t per_block) {
  return static_cast<unsigned>(divide_up(items, per_block));
}

/// Each block counts one stretch of one band, in shared memory.
template <typename T>
__global__ void histogram_kernel(const T* values, std::size_t count, std::size_t stride,
                                 const mafia::Bins* all_bins, std::size_t stretch,
                                 std::uint32_t* counts) {
  __shared__ std::uint32_t own[mafia::kMaxBins + 1];
  const mafia::Bins bins = all_bins[blockIdx.y];
  for (unsigned bin = threadIdx.x; bin <= bins.count; bin += kThreads) own[bin] = 0;
  __syncthreads();
  const std::size_t first = blockIdx.x * kHistogramSamples;
  const std::size_t end = lesser(count, first + kHistogramSamples);
#pragma unroll 8
  for (std::size_t i = first + threadIdx.x; i < end; i += kThreads) {
    atomicAdd(&own[bins.of(values[blockIdx.y * stride + i])], 1U);
  }
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < bins.count; bin += kThreads) {
    if (own[bin] > 0) atomicAdd(&counts[blockIdx.y * stretch + bin], own[bin]);
  }
}

__device__ std::uint32_t* bitmap_of(const Bitmaps& bitmaps, std::uint32_t range) {
  return bitmaps.words + (blockIdx.y * bitmaps.ranges.size() + range) * kTileWords;
}

/// Each block makes one bitmap of one tile, and each thread keeps one word of it.
template <typename T>
__global__ void mark_kernel(const T* values, std::size_t stride, const Bitmaps bitmaps) {
  const mafia::Bounds& bounds = bitmaps.ranges[blockIdx.x];
  const auto least = static_cast<T>(bounds.least);
  const auto most = static_cast<T>(bounds.most);
  const T* band = values + bounds.band * stride;
  // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): it is within one tile.
  const std::size_t first = blockIdx.y * kTileSamples + (threadIdx.x - lane()) * kWarp + lane();
  std::uint32_t own = 0;
#pragma unroll
  for (int word = 0; word < kWarp; ++word) {
    const std::size_t i = first + static_cast<std::size_t>(word * kWarp);
    const T value = band[lesser(i, bitmaps.samples - 1)];
    const bool is_inside = i < bitmaps.samples && value >= least && value <= most;
    const std::uint32_t bits = __ballot_sync(kWholeWarp, is_inside ? 1 : 0);
    if (word == lane()) own = bits;
  }
  bitmap_of(bitmaps, blockIdx.x)[threadIdx.x] = own;
}

/// One lane's part of a bitmap that a warp holds.
class LaneWords {
 public:
  __device__ LaneWords() {
#pragma unroll
    for (std::uint32_t& word : words_) word = kWholeWarp;
  }

  __device__ void intersect(const std::uint32_t* bitmap) {
#pragma unroll
    for (unsigned w = 0; w < kLaneWords; ++w) words_[w] &= bitmap[w * kWarp + lane()];
  }

  /// Over the whole warp.
  __device__ std::uint32_t count() const {
    std::uint32_t sum = 0;
#pragma unroll
    for (const std::uint32_t word : words_) sum += __popc(word);
    for (int offset = kWarp / 2; offset > 0; offset /= 2) {
      sum += __shfl_xor_sync(kWholeWarp, sum, offset);
    }
    return sum;
  }

 private:
  std::uint32_t words_[kLaneWords];
};

/// Each warp counts one group in one tile.
__global__ void count_kernel(const Bitmaps bitmaps, std::uint32_t* counts) {
  const std::size_t index = std::size_t{blockIdx.x} * kWarps + threadIdx.x / kWarp;
  if (index >= bitmaps.groups.size()) return;
  const mafia::Group group = bitmaps.groups[index];
  const auto add = [&](std::size_t position, const LaneWords& words) {
    const std::uint32_t count = words.count();
    if (lane() == 0 && count > 0) atomicAdd(&counts[position], count);
    return count;
  };
  LaneWords head;
  for (std::uint32_t m = group.head; m < group.tail; ++m) {
    head.intersect(bitmap_of(bitmaps, bitmaps.members[m]));
  }
  if (add(group.head, head) == 0) return;
  LaneWords whole = head;
  for (std::uint32_t m = group.tail; m < group.end; ++m) {
    const std::uint32_t* bitmap = bitmap_of(bitmaps, bitmaps.members[m]);
    LaneWords both = head;
    both.intersect(bitmap);
    whole.intersect(bitmap);
    add(m, both);
  }
  add(bitmaps.members.size() + index, whole);
}

/// Each thread labels the samples of one word.
__global__ void label_kernel(const Bitmaps bitmaps, Label* labels) {
  const std::size_t first = blockIdx.y * kTileSamples + std::size_t{threadIdx.x} * kWarp;
  if (first >= bitmaps.samples) return;
  std::uint32_t unlabeled =
      kWholeWarp >> (kWarp - lesser<std::size_t>(kWarp, bitmaps.samples - first));
  for (const mafia::Group& group : bitmaps.groups) {
    std::uint32_t inside = unlabeled;
    for (std::uint32_t m = group.head; m < group.tail && inside != 0; ++m) {
      inside &= bitmap_of(bitmaps, bitmaps.members[m])[threadIdx.x];
    }
    unlabeled &= ~inside;
    for (; inside != 0; inside &= inside - 1) {
      labels[first + __ffs(static_cast<int>(inside)) - 1] = group.label;
    }
    if (unlabeled == 0) return;
  }
}

/// The tile is always the second dimension.
dim3 grid_of(const Bitmaps& bitmaps, unsigned per_tile) {
  return {per_tile, blocks_for(bitmaps.samples, kTileSamples)};
}

}  // namespace

void launch_histograms(const SampleView& samples, const mafia::Bins* bins, std::size_t stretch,
                       std::uint32_t* counts) {
  const dim3 grid(blocks_for(samples.count, kHistogramSamples), blocks_for(samples.bands, 1));
  with_type(samples.type, [&]<typename T>() {
    histogram_kernel<<<grid, kThreads, 0, cudaStreamPerThread>>>(
        samples.band<T>(0), samples.count, samples.stride, bins, stretch, counts);
  });
  check(cudaGetLastError(), "making histograms");
}

void launch_marking(const SampleView& samples, const Bitmaps& bitmaps) {
  if (bitmaps.ranges.empty()) return;
  const dim3 grid = grid_of(bitmaps, blocks_for(bitmaps.ranges.size(), 1));
  with_type(samples.type, [&]<typename T>() {
    mark_kernel<<<grid, kTileWords, 0, cudaStreamPerThread>>>(samples.band<T>(0), samples.stride,
                                                              bitmaps);
  });
  check(cudaGetLastError(), "making bitmaps");
}

void launch_counting(const Bitmaps& bitmaps, std::uint32_t* counts) {
  const dim3 grid = grid_of(bitmaps, blocks_for(bitmaps.groups.size(), kWarps));
  count_kernel<<<grid, kThreads, 0, cudaStreamPerThread>>>(bitmaps, counts);
  check(cudaGetLastError(), "counting units");
}

void launch_labeling(const Bitmaps& bitmaps, Label* labels) {
  label_kernel<<<grid_of(bitmaps, 1), kTileWords, 0, cudaStreamPerThread>>>(bitmaps, labels);
  check(cudaGetLastError(), "labelling by rules");
}

}  // namespace geocluster::cuda
