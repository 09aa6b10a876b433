#include "geocluster/core/isodata_options.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geocluster/core/cpu/cpu_device.hpp"

namespace geocluster {
namespace {

constexpr double kSplitAboveUsual = 3;
constexpr double kSplitAboveWidest = 1.25;
constexpr double kLeastShareOfAverageClass = 0.001;

}  // namespace

OptionTable declare_options(IsodataOptions& options) {
  return {
      {.name = "min-classes",
       .placeholder = "N",
       .label = "Fewest classes",
       .help = "Fewest classes to end with. Default: 1.",
       .value = bind::integer(options.min_classes, 1, kMaxClusters),
       .prominence = Prominence::kMain},
      {.name = "max-classes",
       .placeholder = "N",
       .label = "Most classes",
       .help = "Most classes to end with. Default: twice k.",
       .value = bind::integer(options.max_classes, 1, kMaxClusters),
       .prominence = Prominence::kMain},
      {.name = "min-class-size",
       .placeholder = "N",
       .label = "Smallest class (samples)",
       .help = "Delete classes with fewer samples, or less weight. Default: a thousandth of the "
               "average class.",
       .value = bind::integer(options.min_class_size, 1, std::uint64_t{1} << 48)},
      {.name = "split-deviation",
       .placeholder = "D",
       .label = "Split above this deviation (distance units)",
       .help = "Split classes whose standard deviation in some band is above this, in distance "
               "units: those of the input, unless it is standardised. Default: from the data.",
       .value = bind::real(options.split_deviation, 0, kMaxMagnitude)},
      {.name = "split-offset",
       .placeholder = "F",
       .label = "Offset of a split's halves (standard deviations)",
       .help = "How far the halves of a split start from its centre, in standard deviations. "
               "Default: 0.5.",
       .value = bind::real(options.split_offset, 0.001, 1)},
      {.name = "merge-distance",
       .placeholder = "D",
       .label = "Merge below this distance (distance units)",
       .help = "Merge classes whose centres are closer than this, in distance units. Default: from "
               "the data.",
       .value = bind::real(options.merge_distance, 0, kMaxMagnitude)},
      {.name = "max-merges",
       .placeholder = "PAIRS",
       .label = "Most merges in an iteration (pairs)",
       .help = "Most pairs to merge in one iteration. Default: a quarter of k, and at least 2.",
       .value = bind::integer(options.max_merges, 0, kMaxClusters)},
  };
}

Thresholds thresholds_keeping(const Centers& pilot, bool distinct, const SampleSpace& space,
                              const SampleView& sample) {
  const SampleSpace own = space.with_squares();
  SampleStore store(sample, already_started(cpu::make_device()));
  const Tally& tally = store.assign(own, pilot);
  double widest = 0;
  double squares = 0;
  double least = pilot.size() > 1 ? std::numeric_limits<double>::infinity() : 0;
  for (std::size_t j = 0; j < pilot.size(); ++j) {
    if (tally.count(j) == 0) continue;
    const double deviation = spread_of(own, tally, j).deviation;
    widest = std::max(widest, deviation);
    squares += static_cast<double>(tally.count(j)) * deviation * deviation;
    for (std::size_t i = 0; i < j; ++i) least = std::min(least, own.distance(pilot[i], pilot[j]));
  }
  const double usual = std::sqrt(squares / static_cast<double>(sample.count));
  return {.split_deviation = distinct ? kSplitAboveWidest * widest : kSplitAboveUsual * usual,
          .merge_distance = std::sqrt(least) / 2};
}

IsodataRules isodata_rules(const IsodataOptions& options, std::size_t wanted, std::uint64_t samples,
                           const Thresholds& usual, double length_unit, double weight_unit) {
  const double usual_size = std::ceil(kLeastShareOfAverageClass * static_cast<double>(samples) /
                                      static_cast<double>(wanted));
  const auto length = [&](std::optional<double> given, double otherwise) {
    return given ? *given / length_unit : otherwise;
  };
  return {.wanted = wanted,
          .min_clusters = options.min_classes.value_or(1),
          .max_clusters = options.most_classes(wanted),
          .min_size = options.min_class_size
                          ? static_cast<double>(*options.min_class_size) / weight_unit
                          : usual_size,
          .split_deviation = length(options.split_deviation, usual.split_deviation),
          .merge_distance = length(options.merge_distance, usual.merge_distance),
          .max_merges = options.max_merges.value_or(std::max<std::size_t>(2, wanted / 4)),
          .split_offset = options.split_offset.value_or(0.5)};
}

}  // namespace geocluster
