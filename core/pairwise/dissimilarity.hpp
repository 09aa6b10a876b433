#pragma once

// The dissimilarity of two points, shared by every back end. It is float32, in band order, from
// correctly rounded operations only, so every machine gives the same bits.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "geocluster/core/host_device.hpp"

namespace geocluster {

enum class Form : std::uint8_t {
  kLength,
  kSquaredLength,
  kArc,  ///< Between vectors of length 1, in radians.
  kSquaredArc,
  kAbsolute,  ///< The sum of the differences, each up to its band's cap.
  kLookup,    ///< A point's one coordinate is its row and column in a table.
};

/// Calls `visitor.operator()<form>()`.
template <typename Visitor>
decltype(auto) with_form(Form form, const Visitor& visitor) {
  switch (form) {
    case Form::kLength:
      return visitor.template operator()<Form::kLength>();
    case Form::kSquaredLength:
      return visitor.template operator()<Form::kSquaredLength>();
    case Form::kArc:
      return visitor.template operator()<Form::kArc>();
    case Form::kSquaredArc:
      return visitor.template operator()<Form::kSquaredArc>();
    case Form::kAbsolute:
      return visitor.template operator()<Form::kAbsolute>();
    case Form::kLookup:
      break;
  }
  return visitor.template operator()<Form::kLookup>();
}

using PointIndex = std::uint32_t;

/// Kernels compare a few points at a time with a tile of this many, one in each lane.
inline constexpr int kTilePoints = 32;
/// How many points those few are.
inline constexpr int kAtOnce = 8;
/// Rows are padded to a multiple of this many bands, so that they load as vectors.
inline constexpr int kRowPadding = 4;

/// Points as kernels read them. The pointers address the memory of the device that runs them.
struct PointTable {
  Form form;
  int bands;
  std::uint32_t stride;  ///< From one row to the next.
  const float* rows;
  const float* caps;
  const float* lookup;
  std::uint32_t lookup_size;

  GEOCLUSTER_HOST_DEVICE const float* row(PointIndex point) const {
    return rows + std::size_t{point} * stride;
  }
  /// Where a panel keeps a coordinate. A panel holds tile after tile, each band after band.
  GEOCLUSTER_HOST_DEVICE std::size_t in_panel(std::size_t position, int band = 0) const {
    return (position / kTilePoints * static_cast<std::size_t>(bands) +
            static_cast<std::size_t>(band)) *
               kTilePoints +
           position % kTilePoints;
  }
  GEOCLUSTER_HOST_DEVICE void pack(PointIndex point, float* panel, std::size_t position) const {
    for (int b = 0; b < bands; ++b) panel[in_panel(position, b)] = row(point)[b];
  }
};

/// Which way to measure, since a table need not be symmetric.
enum class Heading : std::uint8_t { kToLanes, kFromLanes };

/// The correctly rounded root, or 0 for a value that is next to nothing.
GEOCLUSTER_HOST_DEVICE float root(float value) {
  constexpr float kLeast = 0x1p-100F;
#ifdef __CUDA_ARCH__
  // sqrtf's own steps, without its branch for tiny values, which would keep pairs from overlapping.
  float inverse = 0;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
  inverse = value < kLeast ? 0 : inverse;
  const float guess = value * inverse;
  return std::fma(std::fma(-guess, guess, value), 0.5F * inverse, guess);
#else
  return std::sqrt(value < kLeast ? 0 : value);
#endif
}

/// 2 asin(chord / 2), by the series of asin, which is short for arguments up to 1/2.
GEOCLUSTER_HOST_DEVICE float arc_of_chord(float chord) {
  const float half = lesser(0.5F * chord, 1.0F);
  const bool is_wide = half > 0.5F;
  const float square = is_wide ? 0.5F * (1 - half) : half * half;
  const float sine = is_wide ? root(square) : half;
  float series = 1;
  GEOCLUSTER_UNROLL
  for (int odd = 17; odd > 0; odd -= 2) {
    const float ratio = static_cast<float>(odd * odd) / static_cast<float>((odd + 1) * (odd + 2));
    series = std::fma(series, ratio * square, 1.0F);
  }
  const float angle = sine * series;
  return is_wide ? std::fma(-4.0F, angle, std::numbers::pi_v<float>) : 2 * angle;
}

/// Takes one more band into `sum`.
template <Form kForm>
GEOCLUSTER_HOST_DEVICE float add_band(float sum, float from, float to, int band,
                                      const PointTable& points) {
  if constexpr (kForm == Form::kLookup) {
    return points.lookup[static_cast<std::size_t>(static_cast<int>(from)) * points.lookup_size +
                         static_cast<std::size_t>(static_cast<int>(to))];
  } else if constexpr (kForm == Form::kAbsolute) {
    return sum + lesser(std::abs(from - to), points.caps[band]);
  } else {
    return std::fma(from - to, from - to, sum);
  }
}

template <Form kForm>
GEOCLUSTER_HOST_DEVICE float finish_sum(float sum) {
  if constexpr (kForm == Form::kLength) {
    return root(sum);
  } else if constexpr (kForm == Form::kArc || kForm == Form::kSquaredArc) {
    const float arc = arc_of_chord(root(sum));
    return kForm == Form::kArc ? arc : arc * arc;
  } else {
    return sum;
  }
}

template <Form kForm>
GEOCLUSTER_HOST_DEVICE float dissimilarity(const PointTable& points, PointIndex from,
                                           PointIndex to) {
  float sum = 0;
  for (int b = 0; b < points.bands; ++b) {
    sum = add_band<kForm>(sum, points.row(from)[b], points.row(to)[b], b, points);
  }
  return finish_sum<kForm>(sum);
}

inline float dissimilarity(const PointTable& points, PointIndex from, PointIndex to) {
  return with_form(points.form,
                   [&]<Form kForm>() { return dissimilarity<kForm>(points, from, to); });
}

}  // namespace geocluster
