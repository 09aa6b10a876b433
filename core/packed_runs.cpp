#include "geocluster/core/packed_runs.hpp"

namespace geocluster {
namespace {

constexpr unsigned kBits = 7;
constexpr std::uint8_t kMoreFollow = 1U << kBits;

}  // namespace

PackedRuns::PackedRuns(std::span<const IndexRun> runs) {
  std::uint64_t end = 0;
  for (const IndexRun& run : runs) {
    for (std::uint64_t number : {run.first - end, run.count}) {
      for (; number >= kMoreFollow; number >>= kBits) {
        digits_.push_back(static_cast<std::uint8_t>(number | kMoreFollow));
      }
      digits_.push_back(static_cast<std::uint8_t>(number));
    }
    end = run.first + run.count;
  }
  digits_.shrink_to_fit();
}

std::vector<IndexRun> PackedRuns::unpack() const {
  auto digit = digits_.begin();
  const auto next_number = [&] {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += kBits) {
      number |= (std::uint64_t{*digit} % kMoreFollow) << shift;
      if (*digit++ < kMoreFollow) return number;
    }
  };
  std::vector<IndexRun> runs;
  for (std::uint64_t end = 0; digit != digits_.end(); end = runs.back().first + runs.back().count) {
    runs.push_back({end + next_number(), next_number()});
  }
  return runs;
}

}  // namespace geocluster
