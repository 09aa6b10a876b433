#include <cuda_runtime_api.h>

#include <array>
#include <geocluster/geocluster.hpp>
#include <iostream>
#include <memory>
#include <stdexcept>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace

int main() try {
  // A red band, and then a near-infrared one.
  const std::array<float, 10> bands{3, 4, 5, 4, 6, 1, 2, 3, 40, 50};
  void* memory = nullptr;
  check(cudaMalloc(&memory, sizeof(bands)));
  const std::unique_ptr<float, decltype(&cudaFree)> on_gpu(static_cast<float*>(memory), cudaFree);
  check(cudaMemcpy(memory, bands.data(), sizeof(bands), cudaMemcpyHostToDevice));

  const geocluster::Samples samples{.values = std::span(on_gpu.get(), bands.size()),
                                    .bands = 2,
                                    .order = geocluster::Order::kByBand,
                                    .memory = geocluster::Memory::kGpu};
  const geocluster::Clustering found = geocluster::cluster(samples, {{"k", "2"}});
  for (const int label : found.labels) std::cout << label << ' ';
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
