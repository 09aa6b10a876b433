#include "geocluster/core/cpu/moments_kernel.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "geocluster/core/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geocluster/core/cpu/moments_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geocluster::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;

constexpr std::size_t kLanes = hn::MaxLanes(Doubles());
// So many products sum exactly in a double, in any order, fused or not.
constexpr std::size_t kChunk = std::size_t{1} << (52 - 2 * kMomentBits);
constexpr std::size_t kRowsAtOnce = 4;

struct alignas(64) Row : std::array<double, kChunk> {};

HWY_INLINE std::int64_t total(hn::Vec<Doubles> sums) {
  return static_cast<std::int64_t>(hn::GetLane(hn::SumOfLanes(Doubles(), sums)));
}

/// Fills `row` up to a whole vector, and returns its sum.
template <typename T>
HWY_INLINE std::int64_t gather(const T* values, std::span<const std::uint32_t> positions,
                               double origin, double factor, Row& row) {
  const Doubles d;
  const std::size_t end = round_up(positions.size(), kLanes);
  for (std::size_t i = 0; i < positions.size(); ++i) row[i] = values[positions[i]];
  for (std::size_t i = positions.size(); i < end; ++i) row[i] = origin;
  auto sums = hn::Zero(d);
  for (std::size_t i = 0; i < end; i += kLanes) {
    const auto whole = hn::Round((hn::Load(d, &row[i]) - hn::Set(d, origin)) * hn::Set(d, factor));
    hn::Store(whole, d, &row[i]);
    sums += whole;
  }
  return total(sums);
}

/// `rows` has spare rows after those of the `bands`.
HWY_INLINE void add_products(std::span<const Row> rows, std::size_t bands, std::size_t count,
                             __int128_t* products) {
  const Doubles d;
  for (std::size_t a = 0; a < bands; products += ++a) {
    for (std::size_t b = 0; b <= a; b += kRowsAtOnce) {
      hn::Vec<Doubles> sums[kRowsAtOnce];
      for (auto& sum : sums) sum = hn::Zero(d);
      for (std::size_t i = 0; i < count; i += kLanes) {
        const auto own = hn::Load(d, &rows[a][i]);
        for (std::size_t r = 0; r < kRowsAtOnce; ++r) {
          sums[r] = hn::MulAdd(own, hn::Load(d, &rows[b + r][i]), sums[r]);
        }
      }
      for (std::size_t r = 0; r < kRowsAtOnce; ++r) {
        if (b + r <= a) products[b + r] += total(sums[r]);
      }
    }
  }
}

template <typename T>
void add_typed(const SampleView& samples, std::span<const std::uint32_t> positions,
               const Rescaling& rescaling, std::span<__int128_t> sums,
               std::span<__int128_t> products) {
  std::vector<Row> rows(samples.bands + kRowsAtOnce);
  for (std::size_t first = 0; first < positions.size(); first += kChunk) {
    const auto chunk = positions.subspan(first, std::min(kChunk, positions.size() - first));
    for (std::size_t b = 0; b < samples.bands; ++b) {
      sums[b] +=
          gather(samples.band<T>(b), chunk, rescaling.origin[b], rescaling.factors[b], rows[b]);
    }
    if (!products.empty()) add_products(rows, samples.bands, chunk.size(), products.data());
  }
}

void add_any(const SampleView& samples, std::span<const std::uint32_t> positions,
             const Rescaling& rescaling, std::span<__int128_t> sums,
             std::span<__int128_t> products) {
  with_type(samples.type,
            [&]<typename T>() { add_typed<T>(samples, positions, rescaling, sums, products); });
}

}  // namespace
}  // namespace geocluster::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geocluster::cpu {

HWY_EXPORT(add_any);

void add_moments(const SampleView& samples, std::span<const std::uint32_t> positions,
                 const Rescaling& rescaling, std::span<__int128_t> sums,
                 std::span<__int128_t> products) {
  HWY_DYNAMIC_DISPATCH(add_any)(samples, positions, rescaling, sums, products);
}

}  // namespace geocluster::cpu
#endif
