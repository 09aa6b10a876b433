#include "geocluster/core/isodata_options.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"

namespace geocluster {
namespace {

constexpr double kSplitAboveUsual = 3;
// k-means puts the centres of evenly spread values 3.5 radii / k apart, or more.
constexpr double kMergeBelowRadiiPerClass = 1.5;
constexpr double kLeastShareOfAverageClass = 0.001;

}  // namespace

OptionTable declare_options(IsodataOptions& options) {
  return {
      {.name = "min-classes",
       .placeholder = "N",
       .help = "Fewest classes to end with. Default: 1, but the default merge distance stops at "
               "half of k.",
       .value = bind::integer(options.min_classes, 1, kMaxClusters)},
      {.name = "max-classes",
       .placeholder = "N",
       .help = "Most classes to end with. Default: twice k.",
       .value = bind::integer(options.max_classes, 1, kMaxClusters)},
      {.name = "min-class-size",
       .placeholder = "PIXELS",
       .help = "Delete classes with fewer pixels. Default: a thousandth of the average class.",
       .value = bind::integer(options.min_class_size, 1, std::uint64_t{1} << 48)},
      {.name = "split-deviation",
       .placeholder = "D",
       .help = "Split classes whose standard deviation in some band is above this, in distance "
               "units: those of the input, unless it is standardised. Default: from the data.",
       .value = bind::real(options.split_deviation, 0, kMaxMagnitude)},
      {.name = "split-offset",
       .placeholder = "F",
       .help = "How far the halves of a split start from its centre, in standard deviations. "
               "Default: 0.5.",
       .value = bind::real(options.split_offset, 0.001, 1)},
      {.name = "merge-distance",
       .placeholder = "D",
       .help = "Merge classes whose centres are closer than this, in distance units. Default: from "
               "the data.",
       .value = bind::real(options.merge_distance, 0, kMaxMagnitude)},
      {.name = "max-merges",
       .placeholder = "PAIRS",
       .help = "Most pairs to merge in one iteration. Default: a quarter of k, and at least 2.",
       .value = bind::integer(options.max_merges, 0, kMaxClusters)},
  };
}

PilotScale measure_pilot(const SampleSpace& space, const SampleView& sample, const Centers& pilot) {
  const SampleSpace own = space.of(sample).with_squares();
  SampleStore store(sample, already_started(cpu::make_device()));
  const Tally& tally = store.assign(own, pilot);
  double squares = 0;
  double least = pilot.size() > 1 ? std::numeric_limits<double>::infinity() : 0;
  for (std::size_t j = 0; j < pilot.size(); ++j) {
    if (tally.count(j) == 0) continue;
    const double deviation = spread_of(own, tally, j).deviation;
    squares += static_cast<double>(tally.count(j)) * deviation * deviation;
    for (std::size_t i = 0; i < j; ++i) least = std::min(least, own.distance(pilot[i], pilot[j]));
  }
  return {.class_deviation = std::sqrt(squares / static_cast<double>(sample.count)),
          .least_gap = std::sqrt(least),
          .data_radius = std::sqrt(own.total_variance())};
}

IsodataRules isodata_rules(const IsodataOptions& options, std::size_t wanted, std::uint64_t samples,
                           const PilotScale& pilot, double length_unit) {
  const auto k = static_cast<double>(wanted);
  const double usual_size = kLeastShareOfAverageClass * static_cast<double>(samples) / k;
  const double usual_merge =
      std::max(pilot.least_gap / 2, kMergeBelowRadiiPerClass * pilot.data_radius / k);
  // One far class, such as undeclared fill, makes the radius large enough to merge all the others.
  const std::size_t usual_floor = options.merge_distance ? 1 : divide_up(wanted, 2);
  const auto length = [&](std::optional<double> given, double usual) {
    return given ? *given / length_unit : usual;
  };
  return {
      .wanted = wanted,
      .min_clusters = options.min_classes.value_or(1),
      .max_clusters = options.max_classes.value_or(std::min(2 * wanted, kMaxClusters)),
      .merge_floor = options.min_classes.value_or(usual_floor),
      .min_size = options.min_class_size ? static_cast<double>(*options.min_class_size)
                                         : std::ceil(usual_size),
      .split_deviation = length(options.split_deviation, kSplitAboveUsual * pilot.class_deviation),
      .merge_distance = length(options.merge_distance, usual_merge),
      .max_merges = options.max_merges.value_or(std::max<std::size_t>(2, wanted / 4)),
      .split_offset = options.split_offset.value_or(0.5)};
}

}  // namespace geocluster
