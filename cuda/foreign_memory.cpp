#include "geocluster/cuda/foreign_memory.hpp"

#include "geocluster/cuda/check.hpp"

namespace geocluster::cuda {

void await_foreign_memory(const void* data) {
  constexpr const char* kAction = "looking for the samples";
  cudaPointerAttributes place{};
  check(cudaPointerGetAttributes(&place, data), kAction);
  if (place.type != cudaMemoryTypeDevice && place.type != cudaMemoryTypeManaged) {
    throw Error("the samples are said to be in GPU memory, but are not");
  }
  int current = 0;
  check(cudaGetDevice(&current), kAction);
  check(cudaSetDevice(place.device), kAction);
  check(cudaDeviceSynchronize(), "waiting for the samples");
  check(cudaSetDevice(current), kAction);
}

void download_rows(Rows<const std::byte> device, Rows<std::byte> host, std::size_t count,
                   std::size_t bytes) {
  // cudaMemcpy2D refuses a pitch of 2 GB or more.
  for (std::size_t row = 0; row < count; ++row) {
    check(cudaMemcpyAsync(host.data + row * host.pitch, device.data + row * device.pitch, bytes,
                          cudaMemcpyDefault, cudaStreamPerThread),
          "copying the samples");
  }
  wait_for_stream("copying the samples");
}

}  // namespace geocluster::cuda
