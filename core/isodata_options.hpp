#pragma once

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

  bool needs_pilot() const { return !split_deviation || !merge_distance; }
};

OptionTable declare_options(IsodataOptions& options);

/// The scale of the classes that k-means finds on a sample, as roots of the space's distance.
struct PilotScale {
  double class_deviation = 0;  ///< Root mean square, over samples, of their class's widest band.
  double least_gap = 0;        ///< Between two centres.
  double data_radius = 0;      ///< Root mean square distance of the samples from their mean.
};

PilotScale measure_pilot(const SampleSpace& space, const SampleView& sample, const Centers& pilot);

/// The rules for a fit of `samples`. `length_unit` is one length of the space in the options'
/// units.
IsodataRules isodata_rules(const IsodataOptions& options, std::size_t wanted, std::uint64_t samples,
                           const PilotScale& pilot, double length_unit);

}  // namespace geocluster
