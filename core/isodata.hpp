#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/lloyd.hpp"

namespace geocluster {

/// Sizes are in samples, and lengths are roots of the space's distance.
struct IsodataRules {
  std::size_t wanted = 0;
  /// These two bounds outrank the other rules.
  std::size_t min_clusters = 1;
  std::size_t max_clusters = kMaxClusters;
  double min_size = 1;
  double split_deviation = 0;
  double merge_distance = 0;
  std::size_t max_merges = 0;  ///< In one iteration.
  double split_offset = 0;     ///< From the old centre to each new one, in deviations.
  bool reshapes = true;        ///< If false, clusters are neither split nor merged.
};

struct IsodataEvent {
  enum class Kind : std::uint8_t { kDeletion, kSplit, kMerge };

  Kind kind = Kind::kDeletion;
  std::size_t iteration = 0;  ///< From 1.
  std::uint64_t samples = 0;  ///< In the clusters concerned.
  double length = 0;          ///< The deviation that was split, or the distance that was merged.
  std::size_t band = 0;       ///< Along which a cluster was split.
  std::size_t clusters_after = 0;
};

struct IsodataResult {
  LloydResult last;
  std::vector<IsodataEvent> events;
  /// Splits kept being undone, and were stopped.
  bool cycled = false;
};

/// The band in which a cluster is widest, by its weighted standard deviation.
struct Spread {
  double deviation = 0;
  std::size_t band = 0;
  double squared_radius = 0;  ///< The mean squared distance of the members from their mean.
};

/// `tally` keeps squares, and `cluster` has members.
Spread spread_of(const SampleSpace& space, const Tally& tally, std::size_t cluster);

/// ISODATA (Ball and Hall, 1965) by the steps of Tou and Gonzalez (1974). A cluster's radius is
/// measured by squared distances, as in Memarsadeghi et al. (2007), so an iteration is one pass.
/// It leaves the store assigned to the final centres.
IsodataResult isodata(SampleStore& store, const SampleSpace& space, Centers centers,
                      const IsodataRules& rules, const StoppingRule& stop,
                      const Progress& progress = {});

}  // namespace geocluster
