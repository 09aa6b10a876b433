#include "geocluster/core/tally.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace geocluster {
namespace {

/// A sum with twice the precision of a double, so that the mean of equal values is that value.
class WideSum {
 public:
  void add(double term) {
    const double sum = high_ + term;
    const double absorbed = sum - high_;
    low_ += (high_ - (sum - absorbed)) + (term - absorbed);
    high_ = sum;
  }

  double divided_by(double divisor) const {
    const double quotient = high_ / divisor;
    return quotient + (std::fma(-quotient, divisor, high_) + low_) / divisor;
  }

 private:
  double high_ = 0;
  double low_ = 0;
};

}  // namespace

Tally::Tally(const SampleSpace& space, std::size_t clusters)
    : row_size_(cell_count(1, space.bands().size(), space.columns()) - 1),
      cells_(clusters * row_size_ + 1) {}

std::uint64_t Tally::count(std::size_t cluster) const {
  return static_cast<std::uint64_t>(cells_[cluster * row_size_]);
}

Tally& Tally::operator+=(const Tally& other) {
  std::ranges::transform(cells_, other.cells_, cells_.begin(), std::plus());
  return *this;
}

template <typename Add>
void Tally::for_each_part(const SampleSpace& space, std::size_t cluster, std::size_t band,
                          const Add& add) const {
  const auto columns = static_cast<std::size_t>(space.columns());
  int unit = space.bands()[band].unit;
  for (const std::int64_t cell :
       std::span(cells_).subspan(cluster * row_size_ + 1 + band * columns, columns)) {
    const auto rounded = static_cast<double>(cell);
    const std::int64_t remainder = cell - static_cast<std::int64_t>(rounded);
    if (cell != 0) add(std::ldexp(rounded, unit));
    if (remainder != 0) add(std::ldexp(static_cast<double>(remainder), unit));
    unit += kDigitBits;
  }
}

void Tally::move_to_means(const SampleSpace& space, Centers& centers) const {
  for (std::size_t j = 0; j < centers.size(); ++j) {
    if (count(j) == 0) continue;
    for (std::size_t b = 0; b < centers.bands(); ++b) {
      WideSum sum;
      for_each_part(space, j, b, [&](double part) { sum.add(part); });
      centers[j][b] = sum.divided_by(static_cast<double>(count(j)));
    }
  }
}

double Tally::squared_error(const SampleSpace& space, const Centers& centers) const {
  double total = 0;
  for (std::size_t b = 0; b < centers.bands(); ++b) {
    // sum((x - c)^2) = sum(x^2) + c (n c - 2 sum(x))
    ExactSum error = space.statistics().bands[b].squares;
    for (std::size_t j = 0; j < centers.size(); ++j) {
      ExactSum linear;
      linear.add_product(static_cast<double>(count(j)), centers[j][b]);
      for_each_part(space, j, b, [&](double part) { linear.add(-2 * part); });
      error.add_product(linear, centers[j][b]);
    }
    total += space.bands()[b].weight * std::max(0.0, error.value());
  }
  return total;
}

}  // namespace geocluster
