#include "geocluster/core/cpu/range_kernel.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "geocluster/core/arithmetic.hpp"

// That target counts bits in one instruction.
#define HWY_WANT_AVX3_DL
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geocluster/core/cpu/range_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geocluster::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kWordBits = 64;
constexpr std::uint64_t kFullWord = ~std::uint64_t{0};
constexpr hn::CappedTag<std::uint64_t, 8> kWords;

void add_histogram_any(const SampleView& samples, std::size_t band, const mafia::Bins& bins,
                       std::span<std::uint32_t> counts) {
  with_type(samples.type, [&]<typename T>() {
    const mafia::Bins own = bins;
    std::array<std::int32_t, kSamplePadding> found{};
    for (std::size_t first = 0; first < samples.count; first += found.size()) {
      const T* values = samples.band<T>(band) + first;
#pragma omp simd
      for (std::size_t i = 0; i < kSamplePadding; ++i) found[i] = own.of(values[i]);
      const std::size_t count = std::min(found.size(), samples.count - first);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i) ++counts[static_cast<std::uint32_t>(found[i])];
    }
  });
}

template <typename T>
void mark_values(const T* values, std::size_t words, T least, T most, Bitmap& inside) {
  const hn::CappedTag<T, kWordBits> d;
  for (std::size_t w = 0; w < words; ++w) {
    std::uint64_t outside = 0;
    GEOCLUSTER_UNROLL
    for (std::size_t i = 0; i < kWordBits; i += hn::MaxLanes(d)) {
      const auto own = hn::LoadU(d, values + w * kWordBits + i);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(d, hn::Or(hn::Lt(own, hn::Set(d, least)), hn::Gt(own, hn::Set(d, most))),
                        reinterpret_cast<std::uint8_t*>(&bits));
      outside |= bits << i;
    }
    inside[w] = ~outside;
  }
}

void mark_any(const SampleView& tile, const mafia::Bounds& bounds, Bitmap& inside) {
  const std::size_t words = divide_up(tile.count, kWordBits);
  with_type(tile.type, [&]<typename T>() {
    mark_values(tile.band<T>(bounds.band), words, static_cast<T>(bounds.least),
                static_cast<T>(bounds.most), inside);
  });
  if (words > 0) inside[words - 1] &= kFullWord >> (words * kWordBits - tile.count);
  std::ranges::fill(std::span(inside).subspan(words), 0);
}

std::uint32_t count_common(const Bitmap& a, const Bitmap& b) {
  auto sum = hn::Zero(kWords);
  for (std::size_t w = 0; w < a.size(); w += hn::Lanes(kWords)) {
    const auto both = hn::And(hn::Load(kWords, &a[w]), hn::Load(kWords, &b[w]));
    sum = hn::Add(sum, hn::PopulationCount(both));
  }
  return static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(kWords, sum)));
}

/// Returns whether any bit is left.
bool intersect(Bitmap& common, const Bitmap& more) {
  auto any = hn::Zero(kWords);
  for (std::size_t w = 0; w < common.size(); w += hn::Lanes(kWords)) {
    const auto both = hn::And(hn::Load(kWords, &common[w]), hn::Load(kWords, &more[w]));
    hn::Store(both, kWords, &common[w]);
    any = hn::Or(any, both);
  }
  return !hn::AllTrue(kWords, hn::Eq(any, hn::Zero(kWords)));
}

bool intersect_all(Bitmap& common, std::span<const Bitmap> bitmaps,
                   std::span<const std::uint32_t> members) {
  return std::ranges::all_of(members, [&](auto m) { return intersect(common, bitmaps[m]); });
}

std::uint32_t count_group_any(std::span<const Bitmap> bitmaps, const mafia::RangeTable& table,
                              const mafia::Group& group, std::span<std::uint32_t> counts) {
  Bitmap common;
  common.fill(kFullWord);
  if (!intersect_all(common, bitmaps, table.head(group))) return 0;
  counts.front() += count_common(common, common);
  for (std::uint32_t m = group.tail; m < group.end; ++m) {
    counts[m - group.head] += count_common(common, bitmaps[table.members[m]]);
  }
  return intersect_all(common, bitmaps, table.tail(group)) ? count_common(common, common) : 0;
}

void paint(std::uint64_t word, Label label, Label* labels) {
  const hn::CappedTag<Label, kWordBits> d;
  GEOCLUSTER_UNROLL
  for (std::size_t i = 0; i < kWordBits; i += hn::MaxLanes(d)) {
    const std::uint64_t bits = word >> i;
    const auto chosen = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
    hn::Store(hn::IfThenElse(chosen, hn::Set(d, label), hn::Load(d, labels + i)), d, labels + i);
  }
}

void label_tile_any(std::span<const Bitmap> bitmaps, const mafia::RangeTable& table,
                    std::span<Label> labels) {
  alignas(Bitmap) std::array<Label, mafia::kTileSamples> padded{};
  Bitmap unlabeled;
  unlabeled.fill(kFullWord);
  for (const mafia::Group& group : table.groups) {
    Bitmap inside = unlabeled;
    if (!intersect_all(inside, bitmaps, table.head(group))) continue;
    for (std::size_t w = 0; w < inside.size(); ++w) {
      if (inside[w] != 0) paint(inside[w], group.label, &padded[w * kWordBits]);
      unlabeled[w] &= ~inside[w];
    }
  }
  std::copy_n(padded.begin(), labels.size(), labels.begin());
}

}  // namespace
}  // namespace geocluster::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geocluster::cpu {

HWY_EXPORT(add_histogram_any);
HWY_EXPORT(mark_any);
HWY_EXPORT(count_common);
HWY_EXPORT(count_group_any);
HWY_EXPORT(label_tile_any);

void add_histogram(const SampleView& samples, std::size_t band, const mafia::Bins& bins,
                   std::span<std::uint32_t> counts) {
  HWY_DYNAMIC_DISPATCH(add_histogram_any)(samples, band, bins, counts);
}

void mark(const SampleView& tile, const mafia::Bounds& bounds, Bitmap& inside) {
  HWY_DYNAMIC_DISPATCH(mark_any)(tile, bounds, inside);
}

std::size_t count_bits(const Bitmap& bitmap) {
  return HWY_DYNAMIC_DISPATCH(count_common)(bitmap, bitmap);
}

std::uint32_t count_group(std::span<const Bitmap> bitmaps, const mafia::RangeTable& table,
                          const mafia::Group& group, std::span<std::uint32_t> counts) {
  return HWY_DYNAMIC_DISPATCH(count_group_any)(bitmaps, table, group, counts);
}

void label_tile(std::span<const Bitmap> bitmaps, const mafia::RangeTable& table,
                std::span<Label> labels) {
  HWY_DYNAMIC_DISPATCH(label_tile_any)(bitmaps, table, labels);
}

}  // namespace geocluster::cpu
#endif
