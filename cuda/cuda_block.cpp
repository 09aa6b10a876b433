#include "geocluster/cuda/cuda_block.hpp"

#include <utility>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster::cuda {

std::size_t bytes_on_device(const SampleView& samples) {
  return samples.bytes().size() + round_up(samples.count, kSamplePadding) * sizeof(Label);
}

DeviceSamples upload(const SampleView& samples, const DeviceBuffer& memory, Transfer& transfer) {
  transfer.upload(samples.bytes(), memory.as<void>());
  auto* labels = reinterpret_cast<Label*>(memory.as<std::byte>() + samples.bytes().size());
  return {memory.as<void>(), labels, samples.count, samples.stride};
}

CudaBlock::CudaBlock(const SampleView& samples, DeviceBuffer memory, Resources& resources)
    : resources_(resources),
      bytes_(static_cast<std::int64_t>(bytes_on_device(samples))),
      memory_(std::move(memory)),
      samples_(upload(samples, memory_, resources.transfer)) {}

void CudaBlock::copy_labels(std::span<Label> labels) const {
  resources_.transfer.download(samples_.labels, std::as_writable_bytes(labels));
}

void CudaBlock::copy_values(std::span<std::byte> values) const {
  resources_.transfer.download(samples_.values, values);
}

}  // namespace geocluster::cuda
