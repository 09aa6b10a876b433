#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/mafia/unit_set.hpp"
#include "geocluster/core/mafia/windows.hpp"

namespace geocluster::mafia {

struct DenseUnits {
  std::vector<Unit> terminal;  ///< Those that are part of no other.
  std::size_t passes = 0;      ///< Over the samples.
  std::uint64_t work = 0;      ///< In steps, each of which intersects two bitmaps.
  bool is_complete = true;     ///< Or else the work passed its limit, and there are no units.
};

/// A unit is dense if it holds as many samples as the largest threshold of its windows.
///
/// Each pass joins the dense units that differ only in their last window, as MAFIA does, and also
/// tries each with all the windows that could still follow it. If that is dense, its subsets are
/// never visited (Bayardo, "Efficiently mining long patterns from databases", 1998).
DenseUnits find_dense_units(SampleStore& store, SampleType type, const Windows& windows,
                            std::uint64_t most_work, const Progress& progress = {});

}  // namespace geocluster::mafia
