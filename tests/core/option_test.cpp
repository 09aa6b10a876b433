#include "geocluster/core/option.hpp"

#include <gtest/gtest.h>

#include "geocluster/core/error.hpp"

namespace geocluster::test {
namespace {

TEST(Option, SizesNeedAUnit) {
  EXPECT_EQ(parse_bytes("512M"), 512U << 20);
  EXPECT_EQ(parse_bytes("1.5gb"), 3U << 29);
  EXPECT_EQ(parse_bytes("64KiB"), 65536U);
  for (const char* text : {"", "512", "M", "-1G", "0M", "1Gx", "nanG", "1e30T"}) {
    EXPECT_THROW(parse_bytes(text), UsageError) << text;
  }
}

TEST(Option, IntegersAreWholeAndInRange) {
  EXPECT_EQ(parse_integer("010", 1, 10), 10U);
  for (const char* text : {"", "0", "11", "-1", "2.5", "2x", "99999999999999999999999"}) {
    EXPECT_THROW(parse_integer(text, 1, 10), UsageError) << text;
  }
}

}  // namespace
}  // namespace geocluster::test
