#include "geocluster/cuda/memory.hpp"

#include <cstdint>
#include <limits>

#include "geocluster/cuda/check.hpp"

namespace geocluster::cuda {

DeviceBuffer::DeviceBuffer(std::size_t bytes) : DeviceBuffer(try_allocate(bytes)) {
  if (!data_) check(cudaErrorMemoryAllocation, "allocating memory");
}

DeviceBuffer DeviceBuffer::try_allocate(std::size_t bytes) {
  void* data = nullptr;
  const cudaError_t status = cudaMallocAsync(&data, bytes, cudaStreamPerThread);
  DeviceBuffer buffer;
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // Clears it, or the next launch would report it.
    return buffer;
  }
  check(status, "allocating memory");
  buffer.data_.reset(data);
  return buffer;
}

DeviceBuffer DeviceBuffer::copy_of(std::span<const std::byte> host) {
  DeviceBuffer buffer(host.size());
  check(cudaMemcpyAsync(buffer.as<void>(), host.data(), host.size(), cudaMemcpyHostToDevice,
                        cudaStreamPerThread),
        "receiving a table");
  return buffer;
}

void DeviceBuffer::Free::operator()(void* data) const { cudaFreeAsync(data, cudaStreamPerThread); }

void retain_freed_memory() {
  cudaMemPool_t pool = nullptr;
  std::uint64_t everything = std::numeric_limits<std::uint64_t>::max();
  check(cudaDeviceGetDefaultMemPool(&pool, 0), "starting");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &everything), "starting");
}

}  // namespace geocluster::cuda
