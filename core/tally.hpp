#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/centers.hpp"
#include "geocluster/core/sample_space.hpp"

namespace geocluster {

/// What a pass measures: each cluster's count and exact band sums. Tallies add up in any order.
///
/// The cells are one row per cluster (the count, then each band's fixed-point columns), and last
/// the number of samples that changed cluster.
class Tally {
 public:
  Tally() = default;
  Tally(const SampleSpace& space, std::size_t clusters);

  static std::size_t cell_count(std::size_t clusters, std::size_t bands, int columns) {
    return clusters * (1 + bands * static_cast<std::size_t>(columns)) + 1;
  }

  std::span<std::int64_t> cells() { return cells_; }
  std::uint64_t count(std::size_t cluster) const;
  std::uint64_t changed() const { return static_cast<std::uint64_t>(cells_.back()); }
  void reset_changed() { cells_.back() = 0; }

  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;

  /// Moves each centre that has members to their mean.
  void move_to_means(const SampleSpace& space, Centers& centers) const;

  /// The weighted squared distance from every sample to its cluster's centre, summed. Sums and
  /// products are exact, so large offsets cancel without loss.
  double squared_error(const SampleSpace& space, const Centers& centers) const;

 private:
  /// Calls `add` with doubles whose unrounded total is the sum of one band over one cluster.
  template <typename Add>
  void for_each_part(const SampleSpace& space, std::size_t cluster, std::size_t band,
                     const Add& add) const;

  std::size_t row_size_ = 0;
  std::vector<std::int64_t> cells_;
};

}  // namespace geocluster
