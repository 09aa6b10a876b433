#pragma once

#include <array>
#include <cstdint>

namespace geocluster {

enum class Metric : std::uint8_t {
  kEuclidean,
  kSquaredEuclidean,
  kAngle,
  kGreatCircle,
  kManhattan,
  kGower
};
inline constexpr std::array kMetricNames{"euclidean",    "sqeuclidean", "angle",
                                         "great-circle", "manhattan",   "gower"};

/// Whether it adds up differences, rather than their squares.
constexpr bool is_absolute(Metric metric) {
  return metric == Metric::kManhattan || metric == Metric::kGower;
}

}  // namespace geocluster
