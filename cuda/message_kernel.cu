#include "geocluster/core/arithmetic.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/pair_kernels.hpp"
#include "geocluster/cuda/warp.cuh"

namespace geocluster::cuda {
namespace {

constexpr int kWarps = 16;
constexpr unsigned kThreads = kWarps * kWarp;
static_assert(kTilePoints == kWarp);

__device__ void add_to_sum(const MessageTable& table, PointIndex column, std::int64_t term) {
  if (term == 0) return;
  atomicAdd(reinterpret_cast<unsigned long long*>(table.sums + column),
            static_cast<unsigned long long>(term));
}

/// The dissimilarities between each point of one tile, and this lane's point of another.
template <Form kForm, Heading kHeading>
__device__ __forceinline__ void measure(const MessageTable& table, std::uint32_t tile,
                                        std::uint32_t lanes, float (&sums)[kWarp]) {
  const PointTable& points = table.points;
  const auto* shared =
      reinterpret_cast<const float4*>(table.panel + points.in_panel(std::size_t{tile} * kWarp));
  const float* own = table.panel + points.in_panel(std::size_t{lanes} * kWarp) + lane();
#pragma unroll
  for (float& sum : sums) sum = 0;
#pragma unroll 1
  for (int band = 0; band < points.bands; ++band, own += kWarp) {
    const float mine = __ldg(own);
#pragma unroll
    for (int first = 0; first < kWarp; first += kPerThread) {
      const Quad<float> theirs = load_quad(shared++);
#pragma unroll
      for (int i = 0; i < kPerThread; ++i) {
        constexpr bool kToLanes = kHeading == Heading::kToLanes;
        sums[first + i] = add_band<kForm>(sums[first + i], kToLanes ? theirs.at[i] : mine,
                                          kToLanes ? mine : theirs.at[i], band, points);
      }
    }
  }
#pragma unroll
  for (float& sum : sums) sum = finish_sum<kForm>(sum);
}

/// Each lane takes one row across a neighbour, and updates its availabilities if they are stored.
/// Returns whether any of those pairs may get a positive responsibility.
template <Form kForm, bool kIsStored>
__device__ __forceinline__ bool scan(const MessageTable& table, const Row& row, std::uint32_t rank,
                                     float* stored, TopTwo& top) {
  const std::uint32_t tile = table.neighbors[table.first_neighbor(blockIdx.x) + rank].tile;
  const Column column = table.columns[tile * kWarp + lane()];
  // These loads are under way while the pairs are measured.
  float earlier[kWarp];
#pragma unroll
  for (int c = 0; c < kWarp; ++c) {
    earlier[c] = kIsStored ? stored[c * kWarp + lane()] : 0;
  }
  float measured[kWarp];
  measure<kForm, Heading::kFromLanes>(table, tile, blockIdx.x, measured);
  float highest = kNever;
#pragma unroll
  for (int c = 0; c < kWarp; ++c) {
    const float similarity = -row.weight * measured[c];
    highest = greater(highest, similarity);
    float availability = 0;
    if constexpr (kIsStored) {
      const float support = __shfl_sync(kWholeWarp, column.support, c);
      availability = next_availability(table, earlier[c], support, similarity, row.level);
      stored[c * kWarp + lane()] = availability;
    } else {
      availability = __shfl_sync(kWholeWarp, column.availability, c);
    }
    keep_top_two(availability + similarity, rank * kWarp + c, top.first, top.second, top.place);
  }
  const float least_level = damp(row.level, top.first, table.damping);
  return any_lane(responsibility(table.share, highest, least_level) > 0);
}

/// A set of one warp's ranks, with 32 bits in each lane. Ranks beyond those are never in it.
class RankSet {
 public:
  __device__ void insert(std::uint32_t rank) { bits_ |= bit_of(rank); }
  __device__ bool contains(std::uint32_t rank) const {
    return any_lane((bits_ & bit_of(rank)) != 0);
  }

 private:
  __device__ static std::uint32_t bit_of(std::uint32_t rank) {
    const std::uint32_t turn = rank / kWarps;
    return turn / kWarp == threadIdx.x % kWarp ? 1U << turn % kWarp : 0;
  }

  std::uint32_t bits_ = 0;
};

/// Each lane takes one column down the tile of rows, whose weights and levels are given.
template <Form kForm>
__device__ __forceinline__ void add_responsibilities(const MessageTable& table, const float2* rows,
                                                     std::uint32_t columns) {
  float measured[kWarp];
  measure<kForm, Heading::kToLanes>(table, blockIdx.x, columns, measured);
  float total = 0;
#pragma unroll
  for (int r = 0; r < kWarp; ++r) {
    const auto [weight, level] = rows[r];
    total += positive(responsibility(table.share, -weight * measured[r], level));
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
__global__ void __launch_bounds__(kThreads, 1) row_kernel(const MessageTable table) {
  const std::uint32_t warp = threadIdx.x / kWarp;
  const PointIndex i = blockIdx.x * kWarp + lane();
  const bool exists = i < table.count;
  const Row row = table.rows[i];
  const Neighbor* neighbors = table.neighbors + table.first_neighbor(blockIdx.x);
  float* const* stored = table.stored + table.first_neighbor(blockIdx.x);

  TopTwo top;
  if (warp == 0 && exists) top = begin_row(table, i);
  __syncthreads();
  RankSet without_positives;
  std::uint32_t rank = warp;
  for (; rank < table.tiles && stored[rank] != nullptr; rank += kWarps) {
    if (!scan<kForm, true>(table, row, rank, stored[rank], top)) without_positives.insert(rank);
  }
  const TopTwo of_stored = merged(top);
  top = warp == 0 ? of_stored : TopTwo{};
  for (; rank < table.tiles; rank += kWarps) {
    const float second = greater(of_stored.second, top.second);
    if (!any_lane(exists && -row.weight * neighbors[rank].least > second)) break;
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
    if (without_positives.contains(rank)) continue;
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
