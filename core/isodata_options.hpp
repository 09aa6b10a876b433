#pragma once

#include <algorithm>
#include <optional>

#include "geocluster/core/isodata.hpp"
#include "geocluster/core/option.hpp"

namespace geocluster {

/// What is left empty follows from the data.
struct IsodataOptions {
  std::optional<std::size_t> min_classes;
  std::optional<std::size_t> max_classes;
  std::optional<std::uint64_t> min_class_size;
  std::optional<double> split_deviation;
  std::optional<double> merge_distance;
  std::optional<std::size_t> max_merges;
  std::optional<double> split_offset;

  std::size_t most_classes(std::size_t wanted) const {
    return max_classes.value_or(std::min(2 * wanted, kMaxClusters));
  }
  bool needs_pilot() const { return !split_deviation || !merge_distance; }
};

OptionTable declare_options(IsodataOptions& options);

/// As roots of the space's distance.
struct Thresholds {
  double split_deviation = 0;
  double merge_distance = 0;
};

/// Thresholds that lead to classes like the `pilot`'s, which k-means found on `sample`. They leave
/// `distinct` classes whole, and otherwise split only those that are far wider than usual.
Thresholds thresholds_keeping(const Centers& pilot, bool distinct, const SampleSpace& space,
                              const SampleView& sample);

/// The rules for a fit of `samples`. `length_unit` is one length of the space in the options'
/// units, and `weight_unit` one sample.
IsodataRules isodata_rules(const IsodataOptions& options, std::size_t wanted, std::uint64_t samples,
                           const Thresholds& usual, double length_unit, double weight_unit = 1);

}  // namespace geocluster
