#include "geocluster/cuda/cuda_pair_engine.hpp"

#include <utility>
#include <vector>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/pair_kernels.hpp"

namespace geocluster::cuda {
namespace {

class CudaPairEngine final : public PairEngine {
 public:
  explicit CudaPairEngine(Resources& resources) : resources_(resources) {}
  CudaPairEngine(const CudaPairEngine&) = delete;
  CudaPairEngine& operator=(const CudaPairEngine&) = delete;
  ~CudaPairEngine() override { resources_.room += static_cast<std::int64_t>(claimed_); }

  std::size_t least_pairs() const override { return std::size_t{1} << 24; }
  std::size_t scratch_bytes() const override { return 128 * kMebibyte; }

  void score_swaps(const SwapTable& table) override { launch_swap_scoring(table); }

  void open_tiles(const MessageTable& table, std::span<const NewTile> tiles) override {
    const DeviceBuffer list = DeviceBuffer::copy_of(std::as_bytes(tiles));
    launch_tile_opening(table, list.as<NewTile>(), tiles.size());
  }

  void sweep(const MessageTable& table) override { launch_sweep(table); }

 private:
  void* allocate_bytes(std::size_t bytes) override {
    DeviceBuffer memory = resources_.claim(bytes);
    if (!memory) throw OutOfRoom();
    claimed_ += bytes;
    void* data = buffers_.emplace_back(std::move(memory)).as<void>();
    check(cudaMemsetAsync(data, 0, bytes, cudaStreamPerThread), "clearing memory");
    return data;
  }

  const void* share_bytes(std::span<const std::byte> host) override {
    void* copy = allocate_bytes(host.size());
    write_bytes(host, copy);
    return copy;
  }

  void write_bytes(std::span<const std::byte> host, void* device) override {
    resources_.transfer.upload(host, device);
  }

  void read_bytes(const void* device, std::span<std::byte> host) override {
    resources_.transfer.download(device, host);
  }

  Resources& resources_;
  std::size_t claimed_ = 0;
  std::vector<DeviceBuffer> buffers_;
};

}  // namespace

std::unique_ptr<PairEngine> make_pair_engine(Resources& resources) {
  return std::make_unique<CudaPairEngine>(resources);
}

}  // namespace geocluster::cuda
