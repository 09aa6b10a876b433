#include "geocluster/core/arithmetic.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/pair_block.cuh"
#include "geocluster/cuda/pair_kernels.hpp"

namespace geocluster::cuda {
namespace {

constexpr int kWarps = 8;
constexpr unsigned kThreads = kWarps * kWarp;

__device__ void add_to_sum(const MessageTable& table, PointIndex column, std::int64_t term) {
  if (term == 0) return;
  atomicAdd(reinterpret_cast<unsigned long long*>(table.sums + column),
            static_cast<unsigned long long>(term));
}

/// Between kAtOnce points from `first` and the tile that lies along the lanes.
template <Form kForm, Heading kHeading>
__device__ __forceinline__ auto measure(const MessageTable& table, PointIndex first,
                                        std::uint32_t tile) {
  PointIndex rows[kAtOnce];
#pragma unroll
  for (int r = 0; r < kAtOnce; ++r) rows[r] = first + r;
  return PairBlock<kForm, kHeading, 1>(
      table.points, rows, table.panel + table.points.in_panel(std::size_t{tile} * kWarp));
}

/// Each lane takes one row across a neighbour, and updates its availabilities if they are stored.
template <Form kForm, bool kIsStored>
__device__ __forceinline__ void scan(const MessageTable& table, const Row& row, std::uint32_t rank,
                                     float* stored, TopTwo& top) {
  const PointIndex first_column =
      table.neighbors[table.first_neighbor(blockIdx.x) + rank].tile * kWarp;
  // All loads start before any is needed, which keeps the memory busy.
  float availability[kWarp];
#pragma unroll
  for (int c = 0; c < kWarp; ++c) {
    availability[c] = kIsStored ? __ldcs(stored + c * kWarp + lane())
                                : table.columns[first_column + c].availability;
  }
  const float supports = table.columns[first_column + lane()].support;
#pragma unroll
  for (int first = 0; first < kWarp; first += kAtOnce) {
    const auto pairs = measure<kForm, Heading::kFromLanes>(table, first_column + first, blockIdx.x);
#pragma unroll
    for (int c = first; c < first + kAtOnce; ++c) {
      const float similarity = -row.weight * pairs.at[c - first][0];
      if constexpr (kIsStored) {
        availability[c] = next_availability(
            table, availability[c], __shfl_sync(kWholeWarp, supports, c), similarity, row.level);
        __stcs(stored + c * kWarp + lane(), availability[c]);
      }
      keep_top_two(availability[c] + similarity, rank * kWarp + c, top.first, top.second,
                   top.place);
    }
  }
}

/// Each lane takes one column down the tile of rows.
template <Form kForm>
__device__ __forceinline__ void add_responsibilities(const MessageTable& table, const float2* rows,
                                                     std::uint32_t columns) {
  float total = 0;
  for (int first = 0; first < kWarp; first += kAtOnce) {
    const auto pairs =
        measure<kForm, Heading::kToLanes>(table, blockIdx.x * kWarp + first, columns);
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r) {
      const auto [weight, level] = rows[first + r];
      total += positive(responsibility(table.share, -weight * pairs.at[r][0], level));
    }
  }
  add_to_sum(table, columns * kWarp + lane(), table.to_sum(total));
}

/// The top two of all warps, for every thread.
__device__ TopTwo merged(const TopTwo& own) {
  __shared__ float firsts[kWarps][kWarp];
  __shared__ float seconds[kWarps][kWarp];
  __shared__ Place places[kWarps][kWarp];
  const unsigned warp = threadIdx.x / kWarp;
  firsts[warp][lane()] = own.first;
  seconds[warp][lane()] = own.second;
  places[warp][lane()] = own.place;
  __syncthreads();
  TopTwo all;
  for (int w = 0; w < kWarps; ++w) {
    keep_top_two(firsts[w][lane()], places[w][lane()], all.first, all.second, all.place);
    all.second = greater(all.second, seconds[w][lane()]);
  }
  __syncthreads();
  return all;
}

/// A thread block takes one tile of rows. Its warps share out the neighbours.
template <Form kForm>
__global__ void __launch_bounds__(kThreads, 2) row_kernel(const MessageTable table) {
  const std::uint32_t warp = threadIdx.x / kWarp;
  const PointIndex i = blockIdx.x * kWarp + lane();
  const bool exists = i < table.count;
  const Row row = table.rows[i];
  const Neighbor* neighbors = table.neighbors + table.first_neighbor(blockIdx.x);
  float* const* stored = table.stored + table.first_neighbor(blockIdx.x);

  TopTwo top;
  if (warp == 0 && exists) top = begin_row(table, i);
  __syncthreads();
  std::uint32_t rank = warp;
  for (; rank < table.tiles && stored[rank] != nullptr; rank += kWarps) {
    scan<kForm, true>(table, row, rank, stored[rank], top);
  }
  const TopTwo of_stored = merged(top);
  top = warp == 0 ? of_stored : TopTwo{};
  for (; rank < table.tiles; rank += kWarps) {
    const float second = greater(of_stored.second, top.second);
    if (__any_sync(kWholeWarp, exists && -row.weight * neighbors[rank].least > second) == 0) break;
    scan<kForm, false>(table, row, rank, nullptr, top);
  }
  top = merged(top);

  __shared__ float2 rows[kWarp];
  __shared__ std::uint32_t with_positives;
  if (threadIdx.x == 0) with_positives = 0;
  __syncwarp();
  if (warp == 0) {
    const auto measure_to = [&](PointIndex k) { return dissimilarity<kForm>(table.points, i, k); };
    const auto add = [&](PointIndex k, std::int64_t term) { add_to_sum(table, k, term); };
    if (exists) atomicMax(&with_positives, end_row(table, i, top, measure_to, add));
    rows[lane()] = {row.weight, table.rows[i].level};
  }
  __syncthreads();
  for (rank = warp; rank < with_positives; rank += kWarps) {
    add_responsibilities<kForm>(table, rows, neighbors[rank].tile);
  }
}

__global__ void column_kernel(const MessageTable table) {
  const PointIndex k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < table.count) end_column(table, k);
}

__global__ void open_kernel(const MessageTable table, const NewTile* tiles) {
  for (std::uint32_t pair = threadIdx.x; pair < kTilePairs; pair += kThreads) {
    open_pair(table, tiles[blockIdx.x], pair);
  }
}

}  // namespace

void launch_tile_opening(const MessageTable& table, const NewTile* tiles, std::size_t count) {
  open_kernel<<<static_cast<unsigned>(count), kThreads, 0, cudaStreamPerThread>>>(table, tiles);
  check(cudaGetLastError(), "storing messages");
}

void launch_sweep(const MessageTable& table) {
  const auto rows = with_form(table.points.form, []<Form kForm>() { return row_kernel<kForm>; });
  rows<<<table.tiles, kThreads, 0, cudaStreamPerThread>>>(table);
  column_kernel<<<divide_up(table.count, kThreads), kThreads, 0, cudaStreamPerThread>>>(table);
  check(cudaGetLastError(), "passing messages");
}

}  // namespace geocluster::cuda
