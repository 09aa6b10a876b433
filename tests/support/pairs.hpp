#pragma once

// Plain references for the methods that compare pairs. They share no code with the product but the
// dissimilarities that they are given.

#include <array>
#include <cstdint>
#include <vector>

#include "geocluster/core/pairwise/points.hpp"
#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {

inline constexpr std::size_t kAnyBytes = std::size_t{1} << 40;
inline constexpr std::array kForms{Form::kLength,     Form::kSquaredLength, Form::kArc,
                                   Form::kSquaredArc, Form::kAbsolute,      Form::kLookup};

Points points_of(const Table& rows, Form form, const std::vector<std::uint32_t>& weights = {});

/// Points that suit `form`, with weights from 1 to 3. A table is not symmetric.
Points random_points(Form form, std::size_t count, std::size_t bands, std::uint64_t seed);

/// Each point's weight x whole cost to each other.
using Costs = std::vector<std::vector<std::uint64_t>>;
using Indices = std::vector<PointIndex>;

Costs costs_of(const Points& points);
std::uint64_t reference_loss(const Costs& costs, const Indices& medoids);
Indices reference_build(const Costs& costs, std::size_t k);
/// Each of these recomputes the loss of every swap that it tries.
Indices reference_pam(const Costs& costs, Indices medoids);
Indices reference_eager(const Costs& costs, Indices medoids, const Indices& order);
bool has_improving_swap(const Costs& costs, const Indices& medoids);

/// Frey and Dueck's iteration over whole float64 matrices.
class ReferenceMessages {
 public:
  ReferenceMessages(const Points& points, const std::vector<float>& preferences, double damping);
  /// Returns each A(k, k) + R(k, k).
  std::vector<double> iterate();

 private:
  double damping_;
  Table similarity_;
  Table responsibility_;
  Table availability_;
};

}  // namespace geocluster::test
