#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/sample_store.hpp"

namespace geocluster {

/// One pass that gives each window's samples the nearest of a model's centres, or the first of its
/// rules that holds.
class Assigner {
 public:
  struct Totals {
    std::vector<std::uint64_t> counts;
    double squared_error = 0;  ///< As back ends measure it.
  };

  virtual ~Assigner() = default;

  /// Once for each window, from any thread. The samples, which may come unasked, are those that
  /// back ends see.
  virtual LabeledBlock assign(std::size_t window, bool with_samples) = 0;
  virtual Totals finish() = 0;
  /// Their stored values, to be read again after the pass.
  virtual const SampleSource& samples() const = 0;
};

}  // namespace geocluster
