// Times the library on a raster's pixels, from host memory and from a GPU's.

#include <fmt/format.h>

#include <algorithm>
#include <geocluster/geocluster.hpp>
#include <iostream>

#include "geocluster/cuda/memory.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"

namespace geocluster {
namespace {

constexpr int kRuns = 5;

void time_runs(const char* name, const Samples& samples, const char* device) {
  std::vector<double> seconds;
  for (int run = 0; run < kRuns; ++run) {
    Stopwatch stopwatch;
    cluster(samples, {{"k", "16"}, {"nodata", "0"}, {"device", device}});
    seconds.push_back(stopwatch.lap());
  }
  std::ranges::sort(seconds);
  fmt::print("{} memory, {}: {:.3f} s\n", name, device, seconds[kRuns / 2]);
}

void run(const char* file, bool with_gpu) {
  const Dataset raster = open_raster(file);
  const auto [width, height] = size_of(*raster);
  const auto bands = static_cast<std::size_t>(raster->GetRasterCount());
  std::vector<std::uint16_t> values(size_of(*raster).pixels() * bands);
  GdalErrors("cannot read it")
      .check(raster->RasterIO(GF_Read, 0, 0, width, height, values.data(), width, height,
                              GDT_UInt16, raster->GetRasterCount(), nullptr, 0, 0, 0, nullptr));

  Samples samples{values, bands, Order::kByBand};
  time_runs("host", samples, "cpu");
  if (!with_gpu) return;
  time_runs("host", samples, "cuda");
#if GEOCLUSTER_WITH_CUDA
  const auto memory = cuda::DeviceBuffer::copy_of(std::as_bytes(std::span(values)));
  samples.values = std::span(memory.as<const std::uint16_t>(), values.size());
  samples.memory = Memory::kGpu;
  time_runs("GPU", samples, "cuda");
#endif
}

}  // namespace
}  // namespace geocluster

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: library_bench RASTER [cuda]");
  GDALAllRegister();
  geocluster::run(argv[1], argc > 2);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
