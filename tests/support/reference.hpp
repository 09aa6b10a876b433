#pragma once

// k-means as a textbook writes it, in float64. It shares no code with the product.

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

}  // namespace geocluster::test
