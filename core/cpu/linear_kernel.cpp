#include "geocluster/core/cpu/linear_kernel.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geocluster/core/cpu/linear_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geocluster::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;

constexpr std::size_t kLanes = hn::MaxLanes(Doubles());
// Enough independent sums to hide the latency of an addition.
constexpr std::size_t kVectors = 8;
constexpr std::size_t kBatch = kVectors * kLanes;
static_assert(kSamplePadding % kBatch == 0);

/// One value for each sample of a batch.
struct alignas(64) Row : std::array<double, kBatch> {};

template <typename T>
HWY_INLINE void load_typed(const SampleView& samples, std::size_t first, const Rescaling& rescaling,
                           std::span<Row> rows) {
  for (std::size_t b = 0; b < samples.bands; ++b) {
    const T* values = samples.band<T>(b) + first;
    const double origin = rescaling.origin[b];
    const double factor = rescaling.factors[b];
    Row& row = rows[b];
#pragma omp simd
    for (std::size_t i = 0; i < kBatch; ++i) row[i] = (values[i] - origin) * factor;
  }
}

void load_batch(const SampleView& samples, std::size_t first, const Rescaling& rescaling,
                std::span<Row> rows) {
  with_type(samples.type, [&]<typename T>() { load_typed<T>(samples, first, rescaling, rows); });
}

/// The sum of the first rows, each times its coefficient.
HWY_INLINE Row combine(std::span<const Row> rows, std::span<const double> coefficients) {
  const Doubles d;
  hn::Vec<Doubles> sums[kVectors];
#pragma GCC unroll 8
  for (auto& sum : sums) sum = hn::Zero(d);
  for (std::size_t b = 0; b < coefficients.size(); ++b) {
    const auto coefficient = hn::Set(d, coefficients[b]);
#pragma GCC unroll 8
    for (std::size_t v = 0; v < kVectors; ++v) {
      sums[v] += hn::Load(d, &rows[b][v * kLanes]) * coefficient;
    }
  }
  Row result;  // NOLINT(*-member-init): filled below
#pragma GCC unroll 8
  for (std::size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], d, &result[v * kLanes]);
  return result;
}

HWY_INLINE void add_squares(const Row& row, Row& sums) {
#pragma omp simd
  for (std::size_t i = 0; i < kBatch; ++i) sums[i] += row[i] * row[i];
}

void on_axes(const SampleView& samples, const Rescaling& rescaling,
             std::span<const std::vector<double>> axes, SampleBuffer& features) {
  const Doubles d;
  const hn::Rebind<float, Doubles> floats;
  const auto largest = hn::Set(d, std::numeric_limits<float>::max());
  std::vector<Row> rows(samples.bands);
  for (std::size_t first = 0; first < samples.count; first += kBatch) {
    load_batch(samples, first, rescaling, rows);
    for (std::size_t f = 0; f < axes.size(); ++f) {
      const Row scores = combine(rows, axes[f]);
      float* target = features.band<float>(f) + first;
      for (std::size_t i = 0; i < kBatch; i += kLanes) {
        const auto capped = hn::Max(hn::Min(hn::Load(d, &scores[i]), largest), hn::Neg(largest));
        hn::StoreU(hn::DemoteTo(floats, capped), floats, target + i);
      }
    }
  }
}

void on_sphere(const SampleView& samples, const Rescaling& rescaling,
               std::span<const double> instead_of_zero, SampleBuffer& features) {
  const Doubles d;
  std::vector<Row> rows(samples.bands);
  for (std::size_t first = 0; first < samples.count; first += kBatch) {
    load_batch(samples, first, rescaling, rows);
    Row norms{};
    for (const Row& row : rows) add_squares(row, norms);
    for (std::size_t i = 0; i < kBatch; ++i) {
      if (norms[i] > 0) continue;
      for (std::size_t b = 0; b < samples.bands; ++b) {
        rows[b][i] = instead_of_zero[b];
        norms[i] += rows[b][i] * rows[b][i];
      }
    }
    for (std::size_t i = 0; i < kBatch; i += kLanes) {
      hn::Store(hn::Set(d, 1) / hn::Sqrt(hn::Load(d, &norms[i])), d, &norms[i]);
    }
    for (std::size_t b = 0; b < samples.bands; ++b) {
      float* target = features.band<float>(b) + first;
#pragma omp simd
      for (std::size_t i = 0; i < kBatch; ++i) {
        target[i] = static_cast<float>(rows[b][i] * norms[i]);
      }
    }
  }
}

HWY_INLINE bool all_above(const Row& squares, double offset, const Row& bars) {
  const Doubles d;
  for (std::size_t i = 0; i < kBatch; i += kLanes) {
    const auto cost = hn::Load(d, &squares[i]) + hn::Set(d, offset);
    if (!hn::AllTrue(d, cost > hn::Load(d, &bars[i]))) return false;
  }
  return true;
}

/// The sums only grow, so they are left unfinished once every sample's cost has passed its `least`.
HWY_INLINE Row squared_mahalanobis(std::span<const Row> values, const Gaussian& gaussian,
                                   const Row& least, std::span<Row> centered) {
  Row squares{};
  const double* coefficients = gaussian.whitening.data();
  for (std::size_t b = 0; b < values.size(); coefficients += ++b) {
    const double mean = gaussian.mean[b];
#pragma omp simd
    for (std::size_t i = 0; i < kBatch; ++i) centered[b][i] = values[b][i] - mean;
    add_squares(combine(centered, {coefficients, b + 1}), squares);
    if (b % 4 == 3 && all_above(squares, gaussian.log_determinant, least)) break;
  }
  return squares;
}

/// Every class once, beginning with those that `guesses` name.
void order_classes(std::span<const Label> guesses, std::vector<Label>& order,
                   std::vector<Label>& places) {
  std::size_t next = 0;
  for (const Label guess : guesses) {
    if (places[guess] < next) continue;
    const Label displaced = order[next];
    std::swap(order[next++], order[places[guess]]);
    std::swap(places[displaced], places[guess]);
  }
}

void most_likely(const SampleView& samples, std::span<const Gaussian> gaussians,
                 std::span<Label> labels, std::span<double> distances) {
  const Doubles d;
  const std::vector<double> zeros(samples.bands, 0);
  const std::vector<double> ones(samples.bands, 1);
  std::vector<Row> values(samples.bands);
  std::vector<Row> centered(samples.bands);
  std::vector<Label> order(gaussians.size());
  std::ranges::iota(order, 0);
  std::vector<Label> places = order;
  for (std::size_t first = 0; first < samples.count; first += kBatch) {
    load_batch(samples, first, {zeros, ones}, values);
    Row least{};
    least.fill(std::numeric_limits<double>::infinity());
    Row distance = least;
    Row winner{};
    const std::size_t count = std::min(kBatch, samples.count - first);
    order_classes(labels.subspan(first, count), order, places);
    for (const Label j : order) {
      const Row squares = squared_mahalanobis(values, gaussians[j], least, centered);
      for (std::size_t i = 0; i < kBatch; i += kLanes) {
        const auto cost = hn::Load(d, &squares[i]) + hn::Set(d, gaussians[j].log_determinant);
        const auto bar = hn::Load(d, &least[i]);
        const auto better =
            hn::Or(cost < bar, hn::And(cost == bar, hn::Set(d, j) < hn::Load(d, &winner[i])));
        hn::BlendedStore(cost, better, d, &least[i]);
        hn::BlendedStore(hn::Load(d, &squares[i]), better, d, &distance[i]);
        hn::BlendedStore(hn::Set(d, j), better, d, &winner[i]);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      labels[first + i] = static_cast<Label>(winner[i]);
      distances[first + i] = distance[i];
    }
  }
}

}  // namespace
}  // namespace geocluster::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geocluster::cpu {

HWY_EXPORT(on_axes);
HWY_EXPORT(on_sphere);
HWY_EXPORT(most_likely);

void project_on_axes(const SampleView& samples, const Rescaling& rescaling,
                     std::span<const std::vector<double>> axes, SampleBuffer& features) {
  HWY_DYNAMIC_DISPATCH(on_axes)(samples, rescaling, axes, features);
}

void project_on_sphere(const SampleView& samples, const Rescaling& rescaling,
                       std::span<const double> instead_of_zero, SampleBuffer& features) {
  HWY_DYNAMIC_DISPATCH(on_sphere)(samples, rescaling, instead_of_zero, features);
}

void find_most_likely(const SampleView& samples, std::span<const Gaussian> gaussians,
                      std::span<Label> labels, std::span<double> distances) {
  HWY_DYNAMIC_DISPATCH(most_likely)(samples, gaussians, labels, distances);
}

}  // namespace geocluster::cpu
#endif
