#pragma once

#include <cstdint>

#include "geocluster/core/center_table.hpp"
#include "geocluster/core/samples.hpp"

namespace geocluster::cpu {

/// Centres that the kernel scores at once.
inline constexpr std::size_t kGroupSize = 4;

/// Labels `samples` on this thread and, as `kind` asks, updates the cells of a Tally.
void assign_samples(const SampleView& samples, const CenterTable& table, PassKind kind,
                    Label* labels, std::int64_t* cells);

}  // namespace geocluster::cpu
