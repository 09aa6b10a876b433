#include "geocluster/core/error.hpp"
#include "geocluster/cuda/cuda_device.hpp"
#include "geocluster/cuda/foreign_memory.hpp"

namespace geocluster::cuda {
namespace {

[[noreturn]] void refuse() { throw Error("geocluster was built without CUDA"); }

}  // namespace

std::string build_description() { return "built without CUDA"; }

std::shared_ptr<Device> start_device(std::optional<std::size_t> /*sample_bytes*/) { refuse(); }

void await_foreign_memory(const void* /*data*/) { refuse(); }

void download_rows(Rows<const std::byte> /*device*/, Rows<std::byte> /*host*/,
                   std::size_t /*count*/, std::size_t /*bytes*/) {
  refuse();
}

}  // namespace geocluster::cuda
