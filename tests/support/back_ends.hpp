#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "geocluster/core/device.hpp"

namespace geocluster::test {

struct BackEnd {
  std::string name;
  std::int64_t simd_target = 0;  ///< 0 for the GPU.
};

/// Every one that this processor has.
std::vector<BackEnd> instruction_sets();
/// Those, and the GPU.
std::vector<BackEnd> back_ends();

/// Call from SetUp(). Without a GPU it skips the test, or fails it if GEOCLUSTER_REQUIRE_GPU is
/// set.
void require_gpu();

/// A test that runs once per back end.
class BackEndTest : public testing::TestWithParam<BackEnd> {
 protected:
  void SetUp() override;
  void TearDown() override;
  static FutureDevice device();
};

inline std::string back_end_name(const testing::TestParamInfo<BackEnd>& info) {
  return info.param.name;
}

}  // namespace geocluster::test
