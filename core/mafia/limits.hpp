#pragma once

// What MAFIA may take in work, and needs in memory.

#include <cstdint>

#include "geocluster/core/mafia/mafia_options.hpp"

namespace geocluster::mafia {

/// Unless -k says otherwise. With the unclustered class, they fit a byte.
inline constexpr std::size_t kUsualMostClusters = 254;

/// The most random samples on which choices are tried.
std::size_t pilot_size(std::size_t bands);

/// Steps in one search for dense units.
std::uint64_t most_work(const MafiaOptions& options);

struct MemoryNeeds {
  std::size_t shared = 0;
  std::size_t per_thread = 0;
  std::size_t spare = 0;  ///< The most of FitData::spare_bytes that it could need.
};

MemoryNeeds memory_needs(const MafiaOptions& options, std::size_t bands);
/// What that much work takes of FitData::spare_bytes, and the reverse.
std::size_t spare_bytes_for(std::uint64_t work);
std::uint64_t work_within(std::size_t spare_bytes);

}  // namespace geocluster::mafia
