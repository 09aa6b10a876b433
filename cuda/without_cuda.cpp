#include "geocluster/core/error.hpp"
#include "geocluster/cuda/cuda_device.hpp"

namespace geocluster::cuda {

std::string build_description() { return "built without CUDA"; }

std::shared_ptr<Device> start_device(std::optional<std::size_t> /*sample_bytes*/) {
  throw Error("this program was built without CUDA");
}

}  // namespace geocluster::cuda
