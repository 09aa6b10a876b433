#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/centers.hpp"
#include "geocluster/core/sample_space.hpp"

namespace geocluster {

/// What a pass measures: each cluster's count and exact band sums. Tallies add up in any order.
///
/// The cells are one row per cluster (the count, each band's fixed-point columns, then those of its
/// squares if the space keeps them), and last the number of samples that changed cluster.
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

  /// Readies the tally for a pass that only moves samples, to as many clusters or more. Returns
  /// false if it cannot be carried over.
  bool carry_over(const SampleSpace& space, std::size_t clusters);

  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;

  /// Moves each centre that has members to their mean.
  void move_to_means(const SampleSpace& space, Centers& centers) const;

  /// Of one band over a cluster that has members, with divisor count(). Needs the squares.
  double variance(const SampleSpace& space, std::size_t cluster, std::size_t band) const;

  /// Each band's squared difference between every sample and its cluster's centre, summed. Sums
  /// and products are exact, so large offsets cancel without loss.
  std::vector<ExactSum> band_errors(const SampleSpace& space, const Centers& centers) const;
  /// Those, weighted and summed.
  double squared_error(const SampleSpace& space, const Centers& centers) const;

 private:
  /// Calls `add` with doubles whose unrounded total is the sum, over one cluster, of a band's
  /// values to the `power` 1 or 2.
  template <typename Add>
  void for_each_part(const SampleSpace& space, std::size_t cluster, std::size_t band, int power,
                     const Add& add) const;
  double mean(const SampleSpace& space, std::size_t cluster, std::size_t band) const;

  std::size_t row_size_ = 0;
  std::vector<std::int64_t> cells_;
};

double weighted_total(std::span<const ExactSum> band_errors, std::span<const double> weights);

}  // namespace geocluster
