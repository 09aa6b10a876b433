#pragma once

// The arithmetic of an assignment pass, shared by every back end.
//
// A sample's cluster is defined by exact_distance(). Kernels find it faster by a float32 screen:
// with y and c the sample and a centre, shifted to the band means and scaled by the roots of the
// weights, the distance is |y|^2 + |c|^2 - 2 c.y, one multiply-add per band. When the two best
// scores are closer than the screen's rounding error, the kernel asks exact_distance() instead.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "geocluster/core/fixed_point.hpp"
#include "geocluster/core/host_device.hpp"

namespace geocluster {

struct BandTerms {
  float origin;  ///< The screen's y is (x - origin) x scale.
  float scale;
  double wide_origin;  ///< The same, for float64 samples.
  double wide_scale;
  double weight;
  int unit;  ///< See SampleSpace::Band.
};

/// What a pass does besides labelling.
enum class PassKind : std::uint8_t {
  kLabelOnly,
  kFirst,   ///< Adds every sample to its cluster.
  kUpdate,  ///< Given the previous labels, moves the samples that change cluster.
};

/// Centres as kernels read them. The pointers address the memory of the device that runs the pass.
struct CenterTable {
  int bands;
  int clusters;
  int groups;   ///< Centres are scored a group at a time; the back end picks the group's size.
  int columns;  ///< See SampleSpace::columns().
  int square_columns;
  const BandTerms* terms;
  const double* centers;
  /// Per group, 1 + bands rows with one value per centre: |c|^2, then -2 c for each band.
  const float* screen;
  /// Two scores together err by less than rounding (|y|^2 + D) + slack, where D is the distance to
  /// the farther of their centres.
  float rounding;
  float slack;

  GEOCLUSTER_HOST_DEVICE int row_size() const { return 1 + bands * (columns + square_columns); }
};

template <typename T>
GEOCLUSTER_HOST_DEVICE float to_screen(T value, const BandTerms& band) {
  if constexpr (std::is_same_v<T, double>) {
    return static_cast<float>((value - band.wide_origin) * band.wide_scale);
  } else {
    return (static_cast<float>(value) - band.origin) * band.scale;
  }
}

GEOCLUSTER_HOST_DEVICE double distance_term(double value, double center, double weight) {
  const double difference = value - center;
  return difference * difference * weight;
}

/// The distance that defines the result. `sample` points at its value in the first band.
template <typename T>
GEOCLUSTER_HOST_DEVICE double exact_distance(const T* sample, std::size_t stride,
                                             const CenterTable& table, int cluster) {
  const double* center = table.centers + static_cast<std::ptrdiff_t>(cluster) * table.bands;
  double distance = 0;
  for (int b = 0; b < table.bands; ++b, sample += stride) {
    distance += distance_term(*sample, center[b], table.terms[b].weight);
  }
  return distance;
}

struct Nearest {
  double distance;
  int cluster;
};

/// The nearest of the centres `first`, `first + step`, ...; ties go to the earlier one.
template <typename T>
GEOCLUSTER_HOST_DEVICE Nearest exact_nearest(const T* sample, std::size_t stride,
                                             const CenterTable& table, int first, int step) {
  Nearest nearest{std::numeric_limits<double>::infinity(), first};
  for (int j = first; j < table.clusters; j += step) {
    const double distance = exact_distance(sample, stride, table, j);
    if (distance < nearest.distance) nearest = {distance, j};
  }
  return nearest;
}

/// Calls `add(cell, term)` for the squares in a sample's row of a Tally, if it keeps any.
template <typename T, typename Add>
GEOCLUSTER_HOST_DEVICE void for_each_square(const T* sample, std::size_t stride,
                                            const CenterTable& table, const Add& add) {
  if (table.square_columns == 0) return;
  int first = 1 + table.bands * table.columns;
  for (int b = 0; b < table.bands; ++b, sample += stride) {
    if constexpr (std::is_integral_v<T>) {
      const auto wide = static_cast<std::uint32_t>(int{*sample});
      add(first++, static_cast<int>((wide * wide) & kDigitMask));
      if constexpr (sizeof(T) > 1) add(first++, static_cast<int>((wide * wide) >> kDigitBits));
    } else {
      FixedPoint<T>::split_square(*sample, table.terms[b].unit,
                                  [&](int column, int digit) { add(first + column, digit); });
      first += table.square_columns;
    }
  }
}

/// Calls `add(cell, term)` for everything that a sample contributes to its row of a Tally.
template <typename T, typename Add>
GEOCLUSTER_HOST_DEVICE void for_each_term(const T* sample, std::size_t stride,
                                          const CenterTable& table, const Add& add) {
  add(0, 1);
  const T* value = sample;
  for (int b = 0; b < table.bands; ++b, value += stride) {
    if constexpr (std::is_integral_v<T>) {
      add(1 + b, static_cast<int>(*value));
    } else {
      const int first = 1 + b * table.columns;
      FixedPoint<T>::split(*value, table.terms[b].unit,
                           [&](int column, int digit) { add(first + column, digit); });
    }
  }
  for_each_square(sample, stride, table, add);
}

}  // namespace geocluster
