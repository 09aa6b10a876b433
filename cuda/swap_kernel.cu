#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/pair_kernels.hpp"
#include "geocluster/cuda/warp.cuh"

namespace geocluster::cuda {
namespace {

constexpr int kTiles = kLanePadding / kWarp;
constexpr int kWarps = 4;
static_assert(kWarps * kWarp == kLanePadding, "each thread sums up one candidate");
static_assert(kTilePoints == kWarp && kRowPadding == kPerThread);

/// The dissimilarities from kAtOnce demands, which the warp shares, to this lane's candidate in
/// each of kTiles tiles. All stay in registers.
template <Form kForm>
class PairSums {
 public:
  __device__ __forceinline__ PairSums(const PointTable& points, const Demand* demands,
                                      const float* tiles) {
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r) {
      rows_[r] = reinterpret_cast<const float4*>(points.row(demands[r].point));
    }
#pragma unroll
    for (int t = 0; t < kTiles; ++t) {
      own_[t] = tiles + points.in_panel(std::size_t{kWarp} * t) + lane();
    }
    int band = 0;
#pragma unroll 2
    for (; band + kRowPadding <= points.bands; band += kRowPadding) add_bands<true>(points, band);
    if (band < points.bands) add_bands<false>(points, band);
  }

  __device__ __forceinline__ float dissimilarity(int row, int tile) const {
    return finish_sum<kForm>(sums_[row][tile]);
  }

 private:
  /// Moves the pointers on.
  template <bool kAllExist>
  __device__ __forceinline__ void add_bands(const PointTable& points, int first) {
    Quad<float> shared[kAtOnce];
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r) shared[r] = load_quad(rows_[r]++);
#pragma unroll
    for (int b = 0; b < kRowPadding; ++b) {
      if (!kAllExist && first + b >= points.bands) break;
#pragma unroll
      for (int t = 0; t < kTiles; ++t) {
        const float mine = __ldg(own_[t]);
        own_[t] += kWarp;
#pragma unroll
        for (int r = 0; r < kAtOnce; ++r) {
          sums_[r][t] = add_band<kForm>(sums_[r][t], shared[r].at[b], mine, first + b, points);
        }
      }
    }
  }

  const float4* rows_[kAtOnce];
  const float* own_[kTiles];
  float sums_[kAtOnce][kTiles] = {};
};

__device__ std::uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void pack_kernel(const SwapTable table) { pack_candidate(table, thread_index()); }

/// A thread block takes one run and kLanePadding candidates. Its warps share out the run.
template <Form kForm>
__global__ void __launch_bounds__(kLanePadding, 3) loss_kernel(const SwapTable table) {
  const std::uint32_t groups = table.lanes / kLanePadding;
  const std::uint32_t first_lane = blockIdx.x % groups * kLanePadding;
  const DemandRun run = table.runs[blockIdx.x / groups];
  const float* tiles = table.panel + table.points.in_panel(first_lane);
  const std::uint32_t warp = threadIdx.x / kWarp;

  RunLoss losses[kTiles] = {};
  for (std::uint32_t first = warp * kAtOnce; first < run.count; first += kWarps * kAtOnce) {
    const Demand* demands = table.demands + run.first + first;
    const PairSums<kForm> pairs(table.points, demands, tiles);
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r) {
      const Demand demand = demands[r];
#pragma unroll
      for (int t = 0; t < kTiles; ++t) {
        add_demand(demand, to_cost(pairs.dissimilarity(r, t), table.cost_scale), losses[t].kept,
                   losses[t].removed);
      }
    }
  }

  __shared__ RunLoss parts[kWarps][kLanePadding];
#pragma unroll
  for (int t = 0; t < kTiles; ++t) parts[warp][t * kWarp + lane()] = losses[t];
  __syncthreads();
  RunLoss total{};
  for (const auto& part : parts) {
    total.kept += part[threadIdx.x].kept;
    total.removed += part[threadIdx.x].removed;
  }
  table.losses[std::size_t{blockIdx.x / groups} * table.lanes + first_lane + threadIdx.x] = total;
}

__global__ void score_kernel(const SwapTable table) {
  if (thread_index() < table.candidate_count) score_candidate(table, thread_index());
}

}  // namespace

void launch_swap_scoring(const SwapTable& table) {
  const std::uint32_t groups = table.lanes / kLanePadding;
  const auto losses = with_form(table.points.form, []<Form kForm>() { return loss_kernel<kForm>; });
  pack_kernel<<<groups, kLanePadding, 0, cudaStreamPerThread>>>(table);
  losses<<<groups * table.run_count, kLanePadding, 0, cudaStreamPerThread>>>(table);
  score_kernel<<<groups, kLanePadding, 0, cudaStreamPerThread>>>(table);
  check(cudaGetLastError(), "scoring swaps");
}

}  // namespace geocluster::cuda
