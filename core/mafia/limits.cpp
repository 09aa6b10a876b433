#include "geocluster/core/mafia/limits.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/mafia/range_engine.hpp"
#include "geocluster/core/mafia/windows.hpp"

namespace geocluster::mafia {
namespace {

/// Hills are searched several times, and seldom need much.
constexpr std::uint64_t kHillWorkDivisor = 32;
/// Its memory is always set aside.
constexpr std::uint64_t kReservedWork = MafiaOptions().most_work / kHillWorkDivisor;
constexpr std::size_t kBytesPerStep = 32;

}  // namespace

std::size_t pilot_size(std::size_t bands) {
  return std::clamp<std::size_t>((std::size_t{1} << 21) / bands, 2048, kTileSamples);
}

std::uint64_t most_work(const MafiaOptions& options) {
  return options.most_work / (options.follows_paper() ? 1 : kHillWorkDivisor);
}

MemoryNeeds memory_needs(const MafiaOptions& options, std::size_t bands) {
  // Up to twice the bins, each counted and then summed.
  const std::size_t histogram = 4 * sizeof(std::uint64_t) * options.bins.value_or(PaperGrid().bins);
  // The first pass tries all pairs of windows.
  const auto windows = static_cast<std::size_t>(std::sqrt(2 * most_work(options)));
  return {.shared = kReservedWork * kBytesPerStep +
                    bands * (pilot_size(bands) * sizeof(float) + histogram),
          .per_thread = windows * kTileSamples / 8 + 2 * kCountsAtOnce * sizeof(std::uint32_t),
          .spare = spare_bytes_for(most_work(options))};
}

std::size_t spare_bytes_for(std::uint64_t work) {
  return (std::max(work, kReservedWork) - kReservedWork) * kBytesPerStep;
}

std::uint64_t work_within(std::size_t spare_bytes) {
  return kReservedWork + spare_bytes / kBytesPerStep;
}

}  // namespace geocluster::mafia
