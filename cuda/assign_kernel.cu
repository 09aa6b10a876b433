#include "geocluster/cuda/assign_kernel.hpp"

#include <algorithm>
#include <limits>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/memory.hpp"

namespace geocluster::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = 0xFFFFFFFF;
constexpr int kPerThread = 4;
constexpr int kTile = kThreads * kPerThread;
// A thread block's share of the samples. Its 32-bit counters hold this many digits.
constexpr int kLargestChunk = 16 * kTile;
constexpr std::size_t kSharedBytes = std::size_t{48} * 1024;
static_assert(kSamplePadding % (std::size_t{kWarp} * kPerThread) == 0, "warps stay whole");

/// One thread's consecutive values, loaded as one word.
template <typename T>
struct alignas(sizeof(T) * kPerThread < 16 ? sizeof(T) * kPerThread : 16) Quad {
  T at[kPerThread];
};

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

/// Writes a thread's best labels by the screen. Returns a bit for each sample that is in doubt.
template <typename T>
__device__ __forceinline__ unsigned screen(const T* values, std::size_t stride,
                                           const CenterTable& table, bool prefetch,
                                           int (&labels)[kPerThread]) {
  int best[kPerThread];
  int second[kPerThread];
  float norm[kPerThread];
  for (int i = 0; i < kPerThread; ++i) best[i] = second[i] = std::numeric_limits<int>::max();

  const auto* rows = reinterpret_cast<const Quad<float>*>(table.screen);
  constexpr int kQuads = kGroupSize / kPerThread;
  for (int group = 0; group < table.groups; ++group) {
    float score[kGroupSize][kPerThread];
    for (int q = 0; q < kQuads; ++q) {
      const Quad<float> offsets = *rows++;
      for (int j = 0; j < kPerThread; ++j) {
        for (float& sum : score[q * kPerThread + j]) sum = offsets.at[j];
      }
    }
    for (float& sum : norm) sum = 0;

    const T* band = values;
    Quad<T> next = *reinterpret_cast<const Quad<T>*>(band);
#pragma unroll 2
    for (int b = 0; b < table.bands; ++b) {
      const Quad<T> x = next;
      if (prefetch) asm volatile("prefetch.global.L2 [%0];" ::"l"(band + kTile));
      band += stride;
      if (b + 1 < table.bands) next = *reinterpret_cast<const Quad<T>*>(band);

      float y[kPerThread];
      for (int i = 0; i < kPerThread; ++i) {
        y[i] = to_screen(x.at[i], table.terms[b]);
        norm[i] = fmaf(y[i], y[i], norm[i]);
      }
      for (int q = 0; q < kQuads; ++q) {
        const Quad<float> slopes = *rows++;
        for (int j = 0; j < kPerThread; ++j) {
          float* sums = score[q * kPerThread + j];
          for (int i = 0; i < kPerThread; ++i) sums[i] = fmaf(y[i], slopes.at[j], sums[i]);
        }
      }
    }

#pragma unroll
    for (int j = 0; j < kGroupSize; ++j) {
      for (int i = 0; i < kPerThread; ++i) {
        const int key =
            (__float_as_int(score[j][i] + norm[i]) & ~table.label_mask) | (group * kGroupSize + j);
        second[i] = min(second[i], max(best[i], key));
        best[i] = min(best[i], key);
      }
    }
  }

  unsigned doubtful = 0;
  for (int i = 0; i < kPerThread; ++i) {
    const float runner_up = __int_as_float(second[i]);
    const float error =
        fmaf(norm[i], table.norm_error, fmaf(runner_up, table.score_error, table.slack));
    doubtful |= runner_up - __int_as_float(best[i]) > error ? 0 : 1U << i;
    labels[i] = best[i] & table.label_mask;
  }
  return doubtful;
}

/// The exact label of one sample, found by a whole warp that shares out the centres.
template <typename T>
__device__ int recheck(const T* sample, std::size_t stride, const CenterTable& table) {
  Nearest nearest =
      exact_nearest(sample, stride, table, static_cast<int>(threadIdx.x % kWarp), kWarp);
  for (int step = kWarp / 2; step > 0; step /= 2) {
    const Nearest other{__shfl_xor_sync(kWholeWarp, nearest.distance, step),
                        __shfl_xor_sync(kWholeWarp, nearest.cluster, step)};
    if (other.distance < nearest.distance ||
        (other.distance == nearest.distance && other.cluster < nearest.cluster)) {
      nearest = other;
    }
  }
  return nearest.cluster;
}

/// A thread's four labels, packed as they are stored so that they can be picked at run time.
struct LabelQuad {
  std::uint64_t bits;

  __device__ int operator[](int i) const { return static_cast<int>((bits >> (16 * i)) & 0xFFFFU); }
  __device__ void set(int i, int label) {
    bits ^= static_cast<std::uint64_t>((*this)[i] ^ label) << (16 * i);
  }
};

/// The exact labels of a thread's samples. Every thread of the warp must call it.
template <typename T>
__device__ __forceinline__ LabelQuad find_labels(const T* values, std::size_t stride,
                                                 const CenterTable& table, unsigned present,
                                                 bool prefetch) {
  int screened[kPerThread];
  unsigned doubtful = screen(values, stride, table, prefetch, screened) & present;
  LabelQuad labels{0};
  for (int i = 0; i < kPerThread; ++i) labels.set(i, screened[i]);

  const int lane = static_cast<int>(threadIdx.x % kWarp);
  while (const unsigned asking = __ballot_sync(kWholeWarp, doubtful != 0)) {
    const int owner = __ffs(static_cast<int>(asking)) - 1;
    const int i = __ffs(__shfl_sync(kWholeWarp, static_cast<int>(doubtful), owner)) - 1;
    const int label = recheck(values + ((owner - lane) * kPerThread + i), stride, table);
    if (lane == owner) {
      labels.set(i, label);
      doubtful &= doubtful - 1;
    }
  }
  return labels;
}

/// Labels a chunk, and calls `add(cluster, cell, term)` for each move. Returns this thread's moves.
template <typename T, typename Add>
__device__ __forceinline__ int assign_chunk(const DeviceSamples& chunk, const CenterTable& table,
                                            PassKind kind, const Add& add) {
  const int count = static_cast<int>(chunk.count);
  const int padded = round_up(count, kWarp * kPerThread);
  int moves = 0;
  for (int first = static_cast<int>(threadIdx.x) * kPerThread; first < padded; first += kTile) {
    const T* values = static_cast<const T*>(chunk.values) + first;
    auto* stored = reinterpret_cast<LabelQuad*>(chunk.labels + first);
    const unsigned present = (1U << max(0, min(kPerThread, count - first))) - 1;
    const LabelQuad before = kind == PassKind::kUpdate ? *stored : LabelQuad{~std::uint64_t{0}};
    const LabelQuad after =
        find_labels(values, chunk.stride, table, present, first + kTile < padded);
    if (after.bits == before.bits) continue;
    *stored = after;
    if (kind == PassKind::kLabelOnly) continue;

    unsigned moved = 0;
    for (int i = 0; i < kPerThread; ++i) moved |= before[i] != after[i] ? 1U << i : 0;
    for (moved &= present; moved != 0; moved &= moved - 1, ++moves) {
      const int i = __ffs(static_cast<int>(moved)) - 1;
      for_each_term(values + i, chunk.stride, table, [&](int cell, int term) {
        add(after[i], cell, term);
        if (kind == PassKind::kUpdate) add(before[i], cell, -term);
      });
    }
  }
  return moves;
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
  extern __shared__ Quad<float> shared[];  // NOLINT(*-avoid-non-const-global-variables)
  CenterTable table = launch.table;
  const int screen_size = table.groups * kGroupSize * (1 + table.bands);
  const int row_size = table.row_size();
  const int cell_count = table.clusters * row_size;
  const int replicas = launch.replicas;

  float* screen_copy = copy_to_shared(table.screen, screen_size, shared->at);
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
        atomicAdd(own + ((cluster * row_size + cell) * replicas), term);
      });
  __syncthreads();

  for (int cell = thread; cell < cell_count; cell += kThreads) {
    int sum = 0;
    for (int r = 0; r < replicas; ++r)
      sum += counters[cell * replicas + ((r + thread) & (replicas - 1))];
    if (sum != 0) add_global(launch.cells + cell, sum);
  }
  return moves;
}

template <typename T, bool kFitsShared>
__global__ void __launch_bounds__(kThreads, 2) assign_kernel(const Launch launch) {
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

  for (int step = kWarp / 2; step > 0; step /= 2) moves += __shfl_xor_sync(kWholeWarp, moves, step);
  if (threadIdx.x % kWarp == 0 && moves > 0) {
    add_global(launch.cells + launch.table.clusters * row_size, moves);
  }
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
  int replicas = kWarp;
  while (replicas > 0 && table_bytes + replicas * tally_bytes > kSharedBytes) replicas /= 2;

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
    return replicas > 0 ? assign_kernel<T, true> : assign_kernel<T, false>;
  });
  const std::size_t shared_bytes = replicas > 0 ? table_bytes + replicas * tally_bytes : 0;
  kernel<<<grid, kThreads, shared_bytes, cudaStreamPerThread>>>(launch);
  check(cudaGetLastError(), "starting a pass");
}

cudaError_t load_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, assign_kernel<std::uint16_t, true>);
}

}  // namespace geocluster::cuda
