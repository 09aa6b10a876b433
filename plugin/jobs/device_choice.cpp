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

bool gpu_pays_off(std::uint64_t positions, std::size_t bands, double decoded_bytes,
                  const Workload& work, int threads) {
  const std::size_t features = work.projected > 0 ? work.projected : bands;
  // Choosing the best score costs about four bands more, and tallying about eight centres more.
  const auto per_sample = static_cast<double>((work.clusters + 8) * (features + 4));
  const auto samples = static_cast<double>(positions * work.passes + 20 * work.drawn);

  const double on_cpu =
      (samples * per_sample + work.pair_work) / (kMultiplyAddsPerThreadSecond * threads);
  const double decoding = decoded_bytes / (kDecodedBytesPerThreadSecond * threads);
  return on_cpu > std::max(0.0, kCudaStartSeconds - decoding) + kCudaStopSeconds;
}

bool gpu_pays_off(const RasterLayout& layout, const Workload& work, int threads) {
  const std::uint64_t pixels = layout.size().pixels();
  return gpu_pays_off(
      pixels, layout.bands.size(),
      static_cast<double>(pixels) * static_cast<double>(layout.decoded_pixel_bytes()), work,
      threads);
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
