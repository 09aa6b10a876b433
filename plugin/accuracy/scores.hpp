#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "geocluster/plugin/accuracy/cross_table.hpp"

namespace geocluster {

/// How alike two ways of grouping samples are, whatever the groups are called.
struct Agreement {
  explicit Agreement(const CrossTable& table);

  double adjusted_rand = 0;
  double mutual_information = 0;  ///< In nats.
  /// Divided by the mean of the two entropies.
  double normalized_mutual_information = 0;
};

/// Of a map that has the reference's classes.
class Confusion {
 public:
  /// Throws Error past kMaxReferenceClasses.
  explicit Confusion(const CrossTable& table);

  const std::vector<MapValue>& classes() const { return classes_; }
  /// A row for each class as it is mapped, and a column for each as the reference has it.
  const std::vector<std::vector<std::uint64_t>>& counts() const { return counts_; }
  std::uint64_t samples() const { return samples_; }

  double overall() const;
  /// Each is empty where it would divide by 0.
  std::optional<double> kappa() const;
  std::optional<double> producers(std::size_t position) const;
  std::optional<double> users(std::size_t position) const;

 private:
  std::vector<MapValue> classes_;
  std::vector<std::vector<std::uint64_t>> counts_;
  std::vector<std::uint64_t> row_sums_;
  std::vector<std::uint64_t> column_sums_;
  std::uint64_t samples_ = 0;
};

}  // namespace geocluster
