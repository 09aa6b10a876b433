#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/sample_store.hpp"

namespace geocluster {

struct StoppingRule {
  std::size_t max_iterations = 0;
  double tolerance = 0;  ///< Stop when at most this share of the samples changed cluster.

  bool is_met(const SampleSpace& space, std::uint64_t changed) const {
    return static_cast<double>(changed) <=
           tolerance * static_cast<double>(space.statistics().count);
  }
};

struct LloydResult {
  Centers centers;
  double squared_error = 0;
  bool converged = false;
  /// Samples that changed cluster in each iteration. The first counts them all.
  std::vector<std::uint64_t> changes;
};

/// Lloyd's iteration from `centers`, which may number fewer than `k`. It leaves the store assigned
/// to the final centres. `k` occupied clusters come out if the samples hold `k` distinct values,
/// except that with no iteration allowed, the centres come back untouched.
LloydResult lloyd(SampleStore& store, const SampleSpace& space, Centers centers, std::size_t k,
                  const StoppingRule& rule, const Progress& progress = {});

}  // namespace geocluster
