#pragma once

#include <cstdint>

#include "geocluster/core/device.hpp"
#include "geocluster/cuda/assign_kernel.hpp"
#include "geocluster/cuda/resources.hpp"

namespace geocluster::cuda {

std::size_t bytes_on_device(const SampleView& samples);

/// Uploads `samples` to `memory`, which has bytes_on_device() of room. The labels follow them.
DeviceSamples upload(const SampleView& samples, const DeviceBuffer& memory, Transfer& transfer);

class CudaBlock final : public ResidentBlock {
 public:
  /// `memory` was claimed from `resources`.
  CudaBlock(const SampleView& samples, DeviceBuffer memory, Resources& resources);
  CudaBlock(const CudaBlock&) = delete;
  CudaBlock& operator=(const CudaBlock&) = delete;
  ~CudaBlock() override { resources_.room += bytes_; }

  static const DeviceSamples& samples_of(const ResidentBlock* block) {
    return dynamic_cast<const CudaBlock&>(*block).samples_;
  }

  void copy_labels(std::span<Label> labels) const override;
  void copy_values(std::span<std::byte> values) const override;

 private:
  Resources& resources_;
  std::int64_t bytes_;
  DeviceBuffer memory_;
  DeviceSamples samples_;
};

}  // namespace geocluster::cuda
