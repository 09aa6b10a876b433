#pragma once

#include "geocluster/core/sample_store.hpp"

namespace geocluster {

/// Clusters that `tally` shows to have members.
std::size_t occupied_clusters(const Tally& tally, std::size_t clusters);

/// Brings `centers` to `k` by putting the empty and the missing ones on the distinct samples that
/// lie farthest from the others. If the samples hold too few distinct values, fewer come back.
Centers reseed_empty_clusters(const SampleStore& store, const SampleSpace& space,
                              const Tally& tally, const Centers& centers, std::size_t k,
                              const Progress& progress);

}  // namespace geocluster
