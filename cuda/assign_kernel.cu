#include "geocluster/cuda/assign_kernel.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/memory.hpp"
#include "geocluster/cuda/move_queue.cuh"
#include "geocluster/cuda/nearest_center.cuh"

namespace geocluster::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / kWarp;
constexpr int kTile = kThreads * kPerThread;
// A thread block's share of the samples. Its 32-bit counters hold this many digits.
constexpr int kLargestChunk = 32 * kTile;
// Four times the one value that is no label.
constexpr std::uint64_t kUnlabeled = ~std::uint64_t{0};

/// What each warp keeps in shared memory. The table and the tallies follow, if they fit.
template <typename T>
struct WarpStorage {
  Stage<T>::Storage stage;
  Move moves[MoveQueue::kCapacity];
};

template <typename T>
__device__ WarpStorage<T>* warp_storage() {
  extern __shared__ Quad<float> shared[];  // NOLINT(*-avoid-non-const-global-variables)
  return reinterpret_cast<WarpStorage<T>*>(shared);
}

struct Launch {
  const DeviceSamples* blocks;
  CenterTable table;
  PassKind kind;
  std::int64_t* cells;
  int chunk;
  unsigned chunks_per_block;
  int replicas;  ///< Copies of the tally in shared memory; a power of two.
};

__device__ void add_global(std::int64_t* cell, std::int64_t term) {
  atomicAdd(reinterpret_cast<unsigned long long*>(cell), static_cast<unsigned long long>(term));
}

/// Labels a chunk, and calls `add(cluster, cell, term)` for each move. Returns the warp's moves.
template <typename T, typename Add>
__device__ __forceinline__ int assign_chunk(const DeviceSamples& chunk, const CenterTable& table,
                                            PassKind kind, const Add& add) {
  const int warp = static_cast<int>(threadIdx.x / kWarp);
  Stage<T> stage(warp_storage<T>()[warp].stage, chunk, table.bands);
  MoveQueue queue(warp_storage<T>()[warp].moves);
  const T* values = static_cast<const T*>(chunk.values);
  const auto tally = [&](const Move& move) {
    for_each_term(values + move.position, chunk.stride, table, [&](int cell, int term) {
      add(move.to, cell, term);
      if (kind == PassKind::kUpdate) add(move.from, cell, -term);
    });
  };

  const int count = static_cast<int>(chunk.count);
  const auto request = [&](int first) {
    if (first >= count) return;
    stage.request_values(first, 0);
    if (kind == PassKind::kUpdate) stage.request_labels(first);
  };

  request(warp * kPerWarp);
  for (int first = warp * kPerWarp; first < count; first += kTile) {
    std::uint64_t previous = kUnlabeled;
    const Quad<Label> after = find_labels(chunk, first, stage, table, [&] {
      if (kind == PassKind::kUpdate) previous = std::bit_cast<std::uint64_t>(stage.labels());
      request(first + kTile);
    });
    const int own = first + lane() * kPerThread;
    const bool differs = std::bit_cast<std::uint64_t>(after) != previous;
    if (differs) *reinterpret_cast<Quad<Label>*>(chunk.labels + own) = after;
    if (kind == PassKind::kLabelOnly || __any_sync(kWholeWarp, differs) == 0) continue;

    const auto before = std::bit_cast<Quad<Label>>(previous);
    for (int i = 0; i < kPerThread; ++i) {
      queue.push_if(before.at[i] != after.at[i] && own + i < count,
                    {own + i, before.at[i], after.at[i]});
    }
    queue.drain(kWarp, tally);
  }
  queue.drain(1, tally);
  return queue.drained();
}

template <typename T>
__device__ T* copy_to_shared(const T* from, int count, T* to) {
  for (int i = static_cast<int>(threadIdx.x); i < count; i += kThreads) to[i] = from[i];
  return to;
}

/// Works from a copy of the table in shared memory, and tallies there. Neighbouring samples tend
/// to share a cluster, so lanes add to different replicas of the tally, in different banks.
template <typename T>
__device__ __forceinline__ int assign_in_shared(const DeviceSamples& chunk, const Launch& launch) {
  CenterTable table = launch.table;
  const int screen_size = table.groups * kGroupSize * (1 + table.bands);
  const int row_size = table.row_size();
  const int cell_count = table.clusters * row_size;
  const int replicas = launch.replicas;

  float* screen_copy = copy_to_shared(table.screen, screen_size,
                                      reinterpret_cast<float*>(warp_storage<T>() + kWarps));
  BandTerms* terms_copy = copy_to_shared(table.terms, table.bands,
                                         reinterpret_cast<BandTerms*>(screen_copy + screen_size));
  int* counters = reinterpret_cast<int*>(terms_copy + table.bands);
  table.screen = screen_copy;
  table.terms = terms_copy;
  const int thread = static_cast<int>(threadIdx.x);
  for (int i = thread; i < cell_count * replicas; i += kThreads) counters[i] = 0;
  __syncthreads();

  int* own = counters + (thread & (replicas - 1));
  const int moves =
      assign_chunk<T>(chunk, table, launch.kind, [&](int cluster, int cell, int term) {
        const int offset = (cluster * row_size + cell) * replicas;
        atomicAdd(own + offset, term);
      });
  __syncthreads();

  for (int cell = thread; cell < cell_count; cell += kThreads) {
    int sum = 0;
    for (int r = 0; r < replicas; ++r) {
      sum += counters[cell * replicas + ((r + thread) & (replicas - 1))];
    }
    if (sum != 0) add_global(launch.cells + cell, sum);
  }
  return moves;
}

template <typename T, bool kFitsShared, bool kMayKeepSquares>
__global__ void __launch_bounds__(kThreads, 2) assign_kernel(const Launch launch) {
  // The mere possibility of squares costs k-means 2%.
  if constexpr (!kMayKeepSquares) __builtin_assume(launch.table.square_columns == 0);
  DeviceSamples chunk = launch.blocks[blockIdx.x / launch.chunks_per_block];
  const std::size_t first = std::size_t{blockIdx.x % launch.chunks_per_block} * launch.chunk;
  if (first >= chunk.count) return;
  chunk.values = static_cast<const T*>(chunk.values) + first;
  chunk.labels += first;
  chunk.count = std::min<std::size_t>(chunk.count - first, launch.chunk);
  __builtin_assume(__isGlobal(chunk.values));
  __builtin_assume(__isGlobal(chunk.labels));

  const std::ptrdiff_t row_size = launch.table.row_size();
  int moves = 0;
  if constexpr (kFitsShared) {
    moves = assign_in_shared<T>(chunk, launch);
  } else {
    moves = assign_chunk<T>(chunk, launch.table, launch.kind, [&](int cluster, int cell, int term) {
      if (term != 0) add_global(launch.cells + (cluster * row_size + cell), term);
    });
  }

  if (lane() == 0 && moves > 0) {
    add_global(launch.cells + launch.table.clusters * row_size, moves);
  }
}

int most_shared_bytes() {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0),
        "starting a pass");
  return bytes;
}

}  // namespace

void launch_assign(SampleType type, std::span<const DeviceSamples> blocks, const CenterTable& table,
                   PassKind kind, std::int64_t* cells) {
  std::size_t total = 0;
  std::size_t largest = 0;
  for (const DeviceSamples& block : blocks) {
    total += block.count;
    largest = std::max(largest, block.count);
  }
  // Few samples are cut finer, so that every multiprocessor gets some.
  constexpr std::size_t kChunksWanted = 2048;
  const std::size_t chunk =
      std::min<std::size_t>(round_up(divide_up(total, kChunksWanted), kTile), kLargestChunk);

  const auto bands = static_cast<std::size_t>(table.bands);
  const std::size_t table_bytes =
      sizeof(float) * kGroupSize * table.groups * (1 + bands) + sizeof(BandTerms) * bands;
  const std::size_t tally_bytes = sizeof(int) * table.clusters * table.row_size();
  const std::size_t warps_bytes =
      with_type(type, []<typename T>() { return kWarps * sizeof(WarpStorage<T>); });
  const int shared_limit = most_shared_bytes();
  const auto fits = [&](int replicas) {
    // Replicas that crowd a second thread block off the multiprocessor cost more than they save.
    constexpr std::size_t kMostReplicaBytes = std::size_t{48} * 1024;
    return (replicas == 1 || replicas * tally_bytes <= kMostReplicaBytes) &&
           std::cmp_less_equal(warps_bytes + table_bytes + replicas * tally_bytes, shared_limit);
  };
  int replicas = kWarp;
  while (replicas > 0 && !fits(replicas)) replicas /= 2;

  const DeviceBuffer descriptors = DeviceBuffer::copy_of(std::as_bytes(blocks));
  const Launch launch{.blocks = descriptors.as<DeviceSamples>(),
                      .table = table,
                      .kind = kind,
                      .cells = cells,
                      .chunk = static_cast<int>(chunk),
                      .chunks_per_block = static_cast<unsigned>(divide_up(largest, chunk)),
                      .replicas = replicas};
  const auto grid = static_cast<unsigned>(blocks.size() * launch.chunks_per_block);
  const auto kernel = with_type(type, [&]<typename T>() {
    if (replicas == 0) return assign_kernel<T, false, true>;
    return table.square_columns > 0 ? assign_kernel<T, true, true> : assign_kernel<T, true, false>;
  });
  const std::size_t shared_bytes =
      warps_bytes + (replicas > 0 ? table_bytes + replicas * tally_bytes : 0);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_limit),
        "starting a pass");
  kernel<<<grid, kThreads, shared_bytes, cudaStreamPerThread>>>(launch);
  check(cudaGetLastError(), "starting a pass");
}

cudaError_t load_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, assign_kernel<std::uint16_t, true, false>);
}

}  // namespace geocluster::cuda
