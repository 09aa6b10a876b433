#pragma once

#include <cstdint>

namespace geocluster {

/// Random draws addressed by index, so that no draw depends on the order in which it is made.
/// Draw i is output i of SplitMix64 (Steele, Lea and Flood, 2014); no two indices share a draw.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(mix(seed + kStep)) {}

  constexpr std::uint64_t bits(std::uint64_t index) const { return mix(state_ + index * kStep); }

  /// Uniform in [0, 1).
  constexpr double unit(std::uint64_t index) const {
    return static_cast<double>(bits(index) >> 11) * 0x1p-53;
  }

  /// An independent sequence for the sub-task `index`.
  constexpr Random fork(std::uint64_t index) const { return Random(bits(index)); }

 private:
  static constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
  }

  std::uint64_t state_;
};

}  // namespace geocluster
