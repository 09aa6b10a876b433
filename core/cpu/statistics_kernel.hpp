#pragma once

#include "geocluster/core/statistics.hpp"

namespace geocluster::cpu {

/// Adds one band of `samples` to `statistics`.
void add_statistics(const SampleView& samples, std::size_t band, BandStatistics& statistics);

}  // namespace geocluster::cpu
