#include "geocluster/core/arithmetic.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/pair_block.cuh"
#include "geocluster/cuda/pair_kernels.hpp"

namespace geocluster::cuda {
namespace {

constexpr int kTiles = kLanePadding / kWarp;
constexpr int kWarps = 4;
static_assert(kWarps * kWarp == kLanePadding, "each thread sums up one candidate");

__device__ std::uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void pack_kernel(const SwapTable table) { pack_candidate(table, thread_index()); }

/// A thread block takes one run and kLanePadding candidates. Its warps share out the run.
template <Form kForm>
__global__ void __launch_bounds__(kLanePadding, 4) loss_kernel(const SwapTable table) {
  const std::uint32_t groups = table.lanes / kLanePadding;
  const std::uint32_t first_lane = blockIdx.x % groups * kLanePadding;
  const DemandRun run = table.runs[blockIdx.x / groups];
  const float* tiles = table.panel + table.points.in_panel(first_lane);
  const std::uint32_t warp = threadIdx.x / kWarp;

  RunLoss losses[kTiles] = {};
  for (std::uint32_t first = warp * kAtOnce; first < run.count; first += kWarps * kAtOnce) {
    const Demand* demands = table.demands + run.first + first;
    PointIndex rows[kAtOnce];
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r) rows[r] = demands[r].point;
    const PairBlock<kForm, Heading::kToLanes, kTiles> pairs(table.points, rows, tiles);
#pragma unroll
    for (int r = 0; r < kAtOnce; ++r) {
      const Demand demand = demands[r];
#pragma unroll
      for (int t = 0; t < kTiles; ++t) {
        add_demand(demand, to_cost(pairs.at[r][t], table.cost_scale), losses[t].kept,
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
