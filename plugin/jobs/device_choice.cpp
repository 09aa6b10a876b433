#include "geocluster/plugin/jobs/device_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/cuda/cuda_device.hpp"

namespace geocluster {
namespace {

// Rough rates, from the server in docs/benchmarks.md.
constexpr double kMultiplyAddsPerThreadSecond = 5e10;
constexpr double kDecodedBytesPerThreadSecond = 1.5e8;
constexpr double kCudaStartSeconds = 0.25;
constexpr double kCudaStopSeconds = 0.12;

}  // namespace

bool gpu_pays_off(const RasterLayout& layout, const Workload& work, int threads) {
  const auto pixels = static_cast<double>(layout.size().pixels());
  const std::size_t features = work.projected > 0 ? work.projected : layout.bands.size();
  // Choosing the best score costs about four bands more, and tallying about eight centres more.
  const auto per_sample = static_cast<double>((work.clusters + 8) * (features + 4));
  const double samples =
      pixels * static_cast<double>(work.passes) + 20 * static_cast<double>(work.drawn);

  const double on_cpu = samples * per_sample / (kMultiplyAddsPerThreadSecond * threads);
  const double decoding = pixels * static_cast<double>(layout.decoded_pixel_bytes()) /
                          (kDecodedBytesPerThreadSecond * threads);
  return on_cpu > std::max(0.0, kCudaStartSeconds - decoding) + kCudaStopSeconds;
}

FutureDevice start_device(DeviceChoice choice, bool gpu_is_faster,
                          std::optional<std::size_t> gpu_memory) {
  if (choice == DeviceChoice::kCpu || (choice == DeviceChoice::kAuto && !gpu_is_faster)) {
    return already_started(cpu::make_device());
  }
  return std::async(std::launch::async, [choice, gpu_memory] {
    try {
      return cuda::start_device(gpu_memory);
    } catch (const Error& error) {
      if (choice == DeviceChoice::kAuto) return cpu::make_device();
      throw Error(fmt::format("--device cuda: no usable GPU: {}; --device cpu gives the same map",
                              error.what()));
    }
  });
}

}  // namespace geocluster
