#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace geocluster {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

template <std::integral T>
constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace geocluster
