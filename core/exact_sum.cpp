#include "geocluster/core/exact_sum.hpp"

#include <cmath>

namespace geocluster {
namespace {

double worth(std::int64_t digit, std::size_t column) {
  return std::ldexp(static_cast<double>(digit),
                    FixedPoint<double>::kLeastUnit + static_cast<int>(column) * kDigitBits);
}

}  // namespace

void ExactSum::add(double term) {
  Format::split(term, Format::kLeastUnit, [&](int column, int digit) {
    columns_[static_cast<std::size_t>(column)] += digit;
  });
}

void ExactSum::add_product(double a, double b) {
  const double rounded = a * b;
  add(rounded);
  add(std::fma(a, b, -rounded));
}

void ExactSum::add_product(const ExactSum& a, double b) {
  const Columns digits = a.carried();
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] != 0) add_product(worth(digits[i], i), b);
  }
}

ExactSum& ExactSum::operator+=(const ExactSum& other) {
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i] += other.columns_[i];
  return *this;
}

double ExactSum::value() const {
  const Columns digits = carried();
  double sum = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] != 0) sum += worth(digits[i], i);
  }
  return sum;
}

ExactSum::Columns ExactSum::carried() const {
  constexpr std::int64_t kBase = std::int64_t{1} << kDigitBits;
  Columns digits = columns_;
  for (std::size_t i = 0; i + 1 < digits.size(); ++i) {
    const std::int64_t carry = (digits[i] + kBase / 2) >> kDigitBits;
    digits[i] -= carry * kBase;
    digits[i + 1] += carry;
  }
  return digits;
}

}  // namespace geocluster
