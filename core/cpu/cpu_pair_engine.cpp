#include "geocluster/core/cpu/cpu_pair_engine.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/pair_kernel.hpp"
#include "geocluster/core/host_arena.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster::cpu {
namespace {

class CpuPairEngine final : public PairEngine {
 public:
  explicit CpuPairEngine(std::size_t bytes) : room_(bytes) {}

  std::size_t least_pairs() const override { return std::size_t{1} << 16; }
  std::size_t scratch_bytes() const override { return 2 * kMebibyte; }

  void score_swaps(const SwapTable& table) override {
    const std::uint32_t tiles = divide_up(table.candidate_count, kTilePoints);
    for (std::uint32_t lane = 0; lane < tiles * kTilePoints; ++lane) pack_candidate(table, lane);
    // A task keeps some runs in its cache while some tiles of candidates pass them.
    constexpr std::uint32_t kTilesPerTask = 4;
    constexpr std::uint32_t kDemandsPerTask = 512;
    const DemandRun& last = table.runs[table.run_count - 1];
    const std::uint32_t parts =
        std::min(table.run_count, divide_up(last.first + last.count, kDemandsPerTask));
    const std::uint32_t groups = divide_up(tiles, kTilesPerTask);
    parallel_each(std::size_t{parts} * groups, [&](std::size_t task) {
      const auto first = static_cast<std::uint32_t>(task % groups) * kTilesPerTask;
      for (auto run = static_cast<std::uint32_t>(task / groups); run < table.run_count;
           run += parts) {
        for (std::uint32_t tile = first; tile < std::min(tiles, first + kTilesPerTask); ++tile) {
          add_up_run(table, run, tile * kTilePoints);
        }
      }
    });
    for (std::uint32_t lane = 0; lane < table.candidate_count; ++lane) score_candidate(table, lane);
  }

  void open_tiles(const MessageTable& table, std::span<const NewTile> tiles) override {
    parallel_each(tiles.size(), [&](std::size_t t) {
      for (std::uint32_t pair = 0; pair < kTilePairs; ++pair) open_pair(table, tiles[t], pair);
    });
  }

  void sweep(const MessageTable& table) override {
    parallel_each(table.tiles, [&](std::size_t tile) {
      std::vector<std::int64_t>& sums = sums_.local();
      sums.resize(std::size_t{table.tiles} * kTilePoints);
      sweep_rows(table, static_cast<std::uint32_t>(tile), sums.data());
    });
    for (std::vector<std::int64_t>& sums : sums_) {
      for (std::size_t k = 0; k < sums.size(); ++k) table.sums[k] += std::exchange(sums[k], 0);
    }
    for (PointIndex k = 0; k < table.count; ++k) end_column(table, k);
  }

 private:
  void* allocate_bytes(std::size_t bytes) override {
    void* data = bytes <= room_ ? arena_.allocate(bytes).data() : nullptr;
    if (data == nullptr) throw OutOfRoom();
    room_ -= bytes;
    return data;
  }

  const void* share_bytes(std::span<const std::byte> host) override { return host.data(); }

  void write_bytes(std::span<const std::byte> host, void* device) override {
    std::memcpy(device, host.data(), host.size());
  }

  void read_bytes(const void* device, std::span<std::byte> host) override {
    std::memcpy(host.data(), device, host.size());
  }

  std::size_t room_;
  HostArena arena_;
  tbb::enumerable_thread_specific<std::vector<std::int64_t>> sums_;
};

}  // namespace

std::unique_ptr<PairEngine> make_pair_engine(std::size_t bytes) {
  return std::make_unique<CpuPairEngine>(bytes);
}

}  // namespace geocluster::cpu
