#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "geocluster/core/fixed_point.hpp"

namespace geocluster {

/// Adds finite doubles without rounding, so that the result does not depend on their order.
class ExactSum {
 public:
  void add(double term);
  /// Adds the unrounded product.
  void add_product(double a, double b);
  /// Adds the unrounded product.
  void add_product(const ExactSum& a, double b);
  ExactSum& operator+=(const ExactSum& other);

  /// The sum, to within its last bit.
  double value() const;

 private:
  using Format = FixedPoint<double>;
  static constexpr int kColumns =
      Format::columns(std::numeric_limits<double>::max(), Format::kLeastUnit);
  using Columns = std::array<std::int64_t, kColumns>;

  /// The one form of this sum whose digits lie in [-2^15, 2^15).
  Columns carried() const;

  Columns columns_{};
};

}  // namespace geocluster
