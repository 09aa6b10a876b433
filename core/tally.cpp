#include "geocluster/core/tally.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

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

  void add_product(double a, double b) {
    add(a * b);
    add(std::fma(a, b, -(a * b)));
  }

  double divided_by(double divisor) const {
    const double quotient = high_ / divisor;
    return quotient + (std::fma(-quotient, divisor, high_) + low_) / divisor;
  }

 private:
  double high_ = 0;
  double low_ = 0;
};

std::size_t row_size_in(const SampleSpace& space) {
  return Tally::cell_count(1, space.bands().size(), space.columns() + space.square_columns()) - 1;
}

void normalize(std::span<double> vector) {
  const double length =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  // The mean of equal directions stays exactly that direction, as float32 has it.
  if (length == 0 || std::abs(length - 1) < 0x1p-22) return;
  for (double& value : vector) value /= length;
}

}  // namespace

Tally::Tally(const SampleSpace& space, std::size_t clusters)
    : row_size_(row_size_in(space)), cells_(clusters * row_size_ + 1) {}

bool Tally::carry_over(const SampleSpace& space, std::size_t clusters) {
  if (row_size_ != row_size_in(space) || cells_.size() > clusters * row_size_ + 1) return false;
  cells_.back() = 0;
  cells_.resize(clusters * row_size_ + 1);
  return true;
}

std::uint64_t Tally::count(std::size_t cluster) const {
  return static_cast<std::uint64_t>(cells_[cluster * row_size_]);
}

Tally& Tally::operator+=(const Tally& other) {
  std::ranges::transform(cells_, other.cells_, cells_.begin(), std::plus());
  return *this;
}

template <typename Add>
void Tally::for_each_part(const SampleSpace& space, std::size_t cluster, std::size_t band,
                          int power, const Add& add) const {
  const auto sums = static_cast<std::size_t>(space.columns());
  const auto columns = power == 1 ? sums : static_cast<std::size_t>(space.square_columns());
  const std::size_t first =
      cluster * row_size_ + 1 + (power == 1 ? 0 : space.bands().size() * sums);
  int unit = power * space.bands()[band].unit;
  for (const std::int64_t cell : std::span(cells_).subspan(first + band * columns, columns)) {
    const auto rounded = static_cast<double>(cell);
    const std::int64_t remainder = cell - static_cast<std::int64_t>(rounded);
    if (cell != 0) add(std::ldexp(rounded, unit));
    if (remainder != 0) add(std::ldexp(static_cast<double>(remainder), unit));
    unit += kDigitBits;
  }
}

double Tally::mean(const SampleSpace& space, std::size_t cluster, std::size_t band) const {
  WideSum sum;
  for_each_part(space, cluster, band, 1, [&](double part) { sum.add(part); });
  return sum.divided_by(static_cast<double>(count(cluster)));
}

void Tally::move_to_means(const SampleSpace& space, Centers& centers) const {
  for (std::size_t j = 0; j < centers.size(); ++j) {
    if (count(j) == 0) continue;
    for (std::size_t b = 0; b < centers.bands(); ++b) centers[j][b] = mean(space, j, b);
    if (space.holds_directions()) normalize(centers[j]);
  }
}

double Tally::variance(const SampleSpace& space, std::size_t cluster, std::size_t band) const {
  const auto n = static_cast<double>(count(cluster));
  const double m = mean(space, cluster, band);
  // sum((x - m)^2) = sum(x^2) - 2 m sum(x) + n m^2
  WideSum spread;
  for_each_part(space, cluster, band, 2, [&](double part) { spread.add(part); });
  for_each_part(space, cluster, band, 1, [&](double part) { spread.add_product(-2 * m, part); });
  spread.add_product(n * m, m);
  spread.add_product(std::fma(n, m, -(n * m)), m);
  // What is left of equal values is the rounding of these sums.
  const double variance = spread.divided_by(n);
  return variance > m * m * 0x1p-100 ? variance : 0;
}

std::vector<ExactSum> Tally::band_errors(const SampleSpace& space, const Centers& centers) const {
  std::vector<ExactSum> errors;
  for (std::size_t b = 0; b < centers.bands(); ++b) {
    // sum((x - c)^2) = sum(x^2) + c (n c - 2 sum(x))
    ExactSum& error = errors.emplace_back(space.statistics().bands[b].squares);
    for (std::size_t j = 0; j < centers.size(); ++j) {
      if (count(j) == 0) continue;
      ExactSum linear;
      linear.add_product(static_cast<double>(count(j)), centers[j][b]);
      for_each_part(space, j, b, 1, [&](double part) { linear.add(-2 * part); });
      error.add_product(linear, centers[j][b]);
    }
  }
  return errors;
}

double Tally::squared_error(const SampleSpace& space, const Centers& centers) const {
  return weighted_total(band_errors(space, centers), space.weights());
}

double weighted_total(std::span<const ExactSum> band_errors, std::span<const double> weights) {
  double total = 0;
  for (std::size_t b = 0; b < weights.size(); ++b) {
    total += weights[b] * std::max(0.0, band_errors[b].value());
  }
  return total;
}

}  // namespace geocluster
