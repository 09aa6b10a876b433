#pragma once

#include <vector>

#include "geocluster/core/mafia/unit_set.hpp"
#include "geocluster/core/mafia/windows.hpp"

namespace geocluster::mafia {

/// Units in the same bands, connected by common faces. They are sorted.
using Cluster = std::vector<Unit>;

/// `units` are sorted, and so are the windows of each.
std::vector<Cluster> connect(const std::vector<Unit>& units, const Windows& windows);

struct Selection {
  std::vector<Rule> rules;    ///< With the most bands first, and among those the largest.
  std::size_t redundant = 0;  ///< Clusters left out, since those before them hold most of them.
  std::size_t surplus = 0;    ///< Clusters left out as the smallest of too many.
};

/// Keeps at most `most` clusters. It measures them on the random samples of the `pilot`.
Selection select(const std::vector<Cluster>& clusters, const Windows& windows,
                 const SampleView& pilot, std::size_t most, bool keeps_redundant);

}  // namespace geocluster::mafia
