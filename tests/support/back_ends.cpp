#include "geocluster/tests/support/back_ends.hpp"

#include <cpl_conv.h>
#include <hwy/targets.h>

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/cuda/cuda_device.hpp"

namespace geocluster::test {

std::vector<BackEnd> instruction_sets() {
  std::vector<BackEnd> all;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    all.push_back({hwy::TargetName(target), target});
  }
  return all;
}

std::vector<BackEnd> back_ends() {
  std::vector<BackEnd> all = instruction_sets();
  all.push_back({"cuda"});
  return all;
}

void require_gpu() {
  try {
    cuda::start_device();
  } catch (const Error& error) {
    if (CPLGetConfigOption("GEOCLUSTER_REQUIRE_GPU", nullptr) != nullptr) {
      FAIL() << "no GPU: " << error.what();
    }
    GTEST_SKIP() << "no GPU: " << error.what();
  }
}

void BackEndTest::SetUp() {
  if (GetParam().simd_target == 0) require_gpu();
  hwy::SetSupportedTargetsForTest(GetParam().simd_target);
}

void BackEndTest::TearDown() { hwy::SetSupportedTargetsForTest(0); }

FutureDevice BackEndTest::device() {
  return already_started(GetParam().simd_target == 0 ? cuda::start_device() : cpu::make_device());
}

}  // namespace geocluster::test
