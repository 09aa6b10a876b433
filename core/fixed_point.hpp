#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "geocluster/core/host_device.hpp"

namespace geocluster {

/// Sums are kept as columns of 16-bit digits. Each column is a plain integer sum, so the order of
/// the terms cannot matter: 2^15 terms fit a GPU's 32-bit counter, and 2^47 fit 64 bits.
inline constexpr int kDigitBits = 16;
inline constexpr std::uint32_t kDigitMask = (1U << kDigitBits) - 1;

/// Splits floating-point values into digits, without rounding.
template <std::floating_point T>
struct FixedPoint {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr int kDigitsPerValue = (kFractionBits + 2 * kDigitBits - 1) / kDigitBits;

  /// Holds a squared mantissa, shifted by less than a digit.
  using Square = std::conditional_t<sizeof(T) == 4, std::uint64_t, __uint128_t>;
  static constexpr int kDigitsPerSquare = 8 * sizeof(Square) / kDigitBits;

  /// The least unit() of any value.
  static constexpr int kLeastUnit = std::numeric_limits<T>::min_exponent - 1 - kFractionBits;

  /// The power of two that the last bit of `value` stands for.
  GEOCLUSTER_HOST_DEVICE static constexpr int unit(T value) {
    const int field = exponent_field(value);
    return kLeastUnit + (field > 0 ? field - 1 : 0);
  }

  /// Columns needed for magnitudes up to `largest`, when column 0 counts 2^`base`.
  static constexpr int columns(T largest, int base) {
    return (unit(largest) - base) / kDigitBits + kDigitsPerValue;
  }

  /// Columns needed for their squares, when column 0 counts 2^(2 `base`).
  static constexpr int square_columns(T largest, int base) {
    return 2 * (unit(largest) - base) / kDigitBits + kDigitsPerSquare;
  }

  /// Calls `add(column, digit)`. `value` is 0, or its unit() is at least `base`.
  template <typename Add>
  GEOCLUSTER_HOST_DEVICE static void split(T value, int base, const Add& add) {
    const auto [mantissa, position] = take_apart(value, base);
    const int column = static_cast<int>(position / kDigitBits);
    const int shift = static_cast<int>(position % kDigitBits);
    const int sign = value < 0 ? -1 : 1;

    add(column, sign * static_cast<int>((mantissa << shift) & kDigitMask));
    const std::uint64_t rest = mantissa >> (kDigitBits - shift);
    for (int i = 1; i < kDigitsPerValue; ++i) {
      add(column + i, sign * static_cast<int>((rest >> ((i - 1) * kDigitBits)) & kDigitMask));
    }
  }

  /// The same for the square of `value`.
  template <typename Add>
  GEOCLUSTER_HOST_DEVICE static void split_square(T value, int base, const Add& add) {
    const auto [mantissa, position] = take_apart(value, base);
    const int column = static_cast<int>(2 * position / kDigitBits);
    const Square square = (Square{mantissa} * mantissa) << (2 * position % kDigitBits);
    for (int i = 0; i < kDigitsPerSquare; ++i) {
      add(column + i, static_cast<int>((square >> (i * kDigitBits)) & kDigitMask));
    }
  }

 private:
  /// A magnitude of `mantissa` x 2^(`position` + base).
  struct Parts {
    std::uint64_t mantissa;
    unsigned position;
  };

  GEOCLUSTER_HOST_DEVICE static Parts take_apart(T value, int base) {
    constexpr std::uint64_t kLeadingBit = std::uint64_t{1} << kFractionBits;
    const std::uint64_t fraction = std::bit_cast<Bits>(value) & (kLeadingBit - 1);
    const std::uint64_t mantissa = fraction | (exponent_field(value) > 0 ? kLeadingBit : 0);
    return {mantissa, mantissa == 0 ? 0 : static_cast<unsigned>(unit(value) - base)};
  }

  GEOCLUSTER_HOST_DEVICE static constexpr int exponent_field(T value) {
    return static_cast<int>((std::bit_cast<Bits>(value) << 1U) >> (kFractionBits + 1));
  }
};

}  // namespace geocluster
