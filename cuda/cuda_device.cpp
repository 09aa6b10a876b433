#include "geocluster/cuda/cuda_device.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/prepared_centers.hpp"
#include "geocluster/cuda/assign_kernel.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/cuda_block.hpp"
#include "geocluster/cuda/cuda_pair_engine.hpp"
#include "geocluster/cuda/cuda_range_engine.hpp"

namespace geocluster::cuda {
namespace {

class CudaPass final : public AssignPass {
 public:
  CudaPass(const SampleSpace& space, const Centers& centers, Transfer& transfer)
      : transfer_(transfer), type_(space.type()), tally_(space, centers.size()) {
    const PreparedCenters prepared(space, centers, kGroupSize);
    terms_ = DeviceBuffer::copy_of(std::as_bytes(std::span(prepared.terms())));
    screen_ = DeviceBuffer::copy_of(std::as_bytes(std::span(prepared.screen())));
    centers_ = DeviceBuffer::copy_of(std::as_bytes(centers.values()));
    cells_ = DeviceBuffer::copy_of(std::as_bytes(tally_.cells()));
    table_ = prepared.table();
    table_.terms = terms_.as<BandTerms>();
    table_.screen = screen_.as<float>();
    table_.centers = centers_.as<double>();
    wait_for_stream("receiving the centres");
  }

  void assign(const SampleView& samples, std::span<Label> labels, PassKind kind) override {
    const DeviceBuffer memory(bytes_on_device(samples));
    const DeviceSamples block = upload(samples, memory, transfer_);
    if (kind == PassKind::kUpdate) transfer_.upload(std::as_bytes(labels), block.labels);
    launch_assign(type_, {&block, 1}, table_, kind, cells_.as<std::int64_t>());
    transfer_.download(block.labels, std::as_writable_bytes(labels));
  }

  void assign(std::span<ResidentBlock* const> blocks, PassKind kind) override {
    std::vector<DeviceSamples> samples(blocks.size());
    std::ranges::transform(blocks, samples.begin(), CudaBlock::samples_of);
    launch_assign(type_, samples, table_, kind, cells_.as<std::int64_t>());
    wait_for_stream("assigning samples");
  }

  void add_to(Tally& total) override {
    transfer_.download(cells_.as<void>(), std::as_writable_bytes(tally_.cells()));
    total += std::exchange(tally_, {});
  }

 private:
  Transfer& transfer_;
  SampleType type_;
  Tally tally_;
  DeviceBuffer terms_;
  DeviceBuffer screen_;
  DeviceBuffer centers_;
  DeviceBuffer cells_;
  CenterTable table_{};
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::size_t sample_bytes)
      : resources_{{}, static_cast<std::int64_t>(sample_bytes)} {}

  std::string_view name() const override { return "cuda"; }

  std::unique_ptr<ResidentBlock> adopt(const SampleView& samples) override {
    DeviceBuffer memory = resources_.claim(bytes_on_device(samples));
    return memory ? std::make_unique<CudaBlock>(samples, std::move(memory), resources_) : nullptr;
  }

  std::unique_ptr<AssignPass> begin_pass(const SampleSpace& space,
                                         const Centers& centers) override {
    return std::make_unique<CudaPass>(space, centers, resources_.transfer);
  }

  std::unique_ptr<PairEngine> begin_pairs(std::size_t /*host_bytes*/) override {
    return make_pair_engine(resources_);
  }

  mafia::RangeEngine& range_engine() override { return *range_engine_; }

 private:
  Resources resources_;
  std::unique_ptr<mafia::RangeEngine> range_engine_ = make_range_engine(resources_.transfer);
};

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  // CUDA reports a missing driver as an outdated one.
  if (driver_version == 0) throw Error("no NVIDIA driver is installed");
  throw Error(cudaGetErrorString(status));
}

}  // namespace

std::string build_description() {
  return "CUDA " + std::to_string(CUDART_VERSION / 1000) + "." +
         std::to_string(CUDART_VERSION % 1000 / 10);
}

std::shared_ptr<Device> start_device(std::optional<std::size_t> sample_bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  require(cudaMemGetInfo(&free, &total));
  require(load_kernels());
  retain_freed_memory();
  // The rest is for tables, and for the blocks that stream through.
  const std::size_t usable = free - std::min(free / 2, 1024 * kMebibyte);
  return std::make_shared<CudaDevice>(std::min(usable, sample_bytes.value_or(usable)));
}

}  // namespace geocluster::cuda
