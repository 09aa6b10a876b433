#pragma once

// The methods as textbooks write them, in float64. They share no code with the product.

#include <cstdint>
#include <vector>

#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {

struct Assignment {
  std::vector<std::uint16_t> labels;
  double squared_error = 0;
};

/// Without `weights`, every band has weight 1.
Assignment reference_assign(const Table& samples, const Table& centers,
                            std::vector<double> weights = {});

/// Runs exactly `iterations` rounds of assigning and averaging. An empty cluster stays put.
Table reference_lloyd(const Table& samples, Table centers, std::size_t iterations,
                      const std::vector<double>& weights = {});

/// The rows of `samples` that have `label`.
Table members_of(const Table& samples, const std::vector<std::uint16_t>& labels, std::size_t label);
std::vector<double> reference_mean(const Table& samples);
/// With divisor n - 1.
Table reference_covariance(const Table& samples);

/// In the symbols of Tou and Gonzalez.
struct ClassicRules {
  std::size_t wanted = 0;      ///< K
  std::size_t min_size = 1;    ///< theta N
  double max_deviation = 0;    ///< theta S
  double min_distance = 0;     ///< theta C
  std::size_t max_merges = 2;  ///< L
  double offset = 0.5;         ///< gamma
};

struct ClassicResult {
  Table centers;
  std::vector<std::uint16_t> labels;
  std::size_t deletions = 0;
  std::size_t splits = 0;
  std::size_t merges = 0;
};

/// Runs exactly `iterations`, on one thread.
ClassicResult reference_isodata(const Table& samples, Table centers, const ClassicRules& rules,
                                std::size_t iterations);

}  // namespace geocluster::test
