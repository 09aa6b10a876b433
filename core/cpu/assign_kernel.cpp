#include "geocluster/core/cpu/assign_kernel.hpp"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geocluster/core/cpu/assign_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geocluster::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using Labels = hn::Rebind<Label, Floats>;

constexpr std::size_t kLanes = hn::MaxLanes(Floats());
constexpr std::size_t kBatch = 64;
static_assert(kSamplePadding % kBatch == 0);
// A batch is screened a strip at a time, whose kVectors x kGroupSize scores fill half of the
// registers.
constexpr std::size_t kVectors = kLanes == 16 ? 4 : 2;
constexpr std::size_t kStrip = kVectors * kLanes;

/// One bit for each sample of a batch.
using BatchMask = std::uint64_t;

template <typename D>
HWY_INLINE BatchMask bits_of(D d, hn::Mask<D> mask, std::size_t first) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(d, mask, bytes);
  return (bytes[0] | BatchMask{bytes[1]} << 8U) << first;
}

/// The screen coordinates of one vector of a band's values.
template <typename T>
HWY_INLINE hn::Vec<Floats> load_coordinates(const T* values, const BandTerms& band) {
  const Floats df;
  if constexpr (std::is_integral_v<T>) {
    const auto x = hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<T, Floats>(), values));
    return (hn::ConvertTo(df, x) - hn::Set(df, band.origin)) * hn::Set(df, band.scale);
  } else {
    HWY_ALIGN float y[kLanes];
#pragma omp simd
    for (std::size_t i = 0; i < kLanes; ++i) y[i] = to_screen(values[i], band);
    return hn::Load(df, y);
  }
}

/// Writes a batch's |y|^2, and then its screen coordinates, band after band.
template <typename T>
HWY_INLINE void project(const T* HWY_RESTRICT values, std::size_t stride, const CenterTable& table,
                        float* HWY_RESTRICT rows) {
  const Floats df;
  hn::Vec<Floats> norm[kBatch / kLanes];
  for (auto& sum : norm) sum = hn::Zero(df);
  float* row = rows + kBatch;
  for (int b = 0; b < table.bands; ++b, values += stride, row += kBatch) {
    const BandTerms band = table.terms[b];
    constexpr std::size_t kPerCacheLine = 64 / sizeof(T);
    for (std::size_t i = 0; i < kBatch; i += kPerCacheLine) hwy::Prefetch(values + 4 * kBatch + i);
    for (std::size_t v = 0; v < kBatch / kLanes; ++v) {
      const auto y = load_coordinates(values + v * kLanes, band);
      norm[v] = hn::MulAdd(y, y, norm[v]);
      hn::Store(y, df, row + v * kLanes);
    }
  }
  for (std::size_t v = 0; v < kBatch / kLanes; ++v) hn::Store(norm[v], df, rows + v * kLanes);
}

/// Writes the best label by the screen of each sample of a strip, and returns those in doubt.
HWY_INLINE BatchMask screen(const float* HWY_RESTRICT rows, const CenterTable& table,
                            Label* HWY_RESTRICT labels) {
  const Floats df;
  const Ints di;
  const auto bands = static_cast<std::size_t>(table.bands);
  // A score's low bits are replaced by its centre's label, so that an integer minimum finds both.
  // That moves two scores apart by up to 2^-22 of their size for each label.
  const std::size_t places = std::bit_ceil(static_cast<std::size_t>(table.groups) * kGroupSize);
  const auto label_mask = hn::Set(di, static_cast<std::int32_t>(places - 1));
  const float score_error = table.rounding + static_cast<float>(places) * 0x1p-22F;

  const auto norm = [&](std::size_t v) { return hn::Load(df, rows + v * kLanes); };
  hn::Vec<Ints> best[kVectors];
  hn::Vec<Ints> second[kVectors];
  for (std::size_t v = 0; v < kVectors; ++v) {
    best[v] = second[v] = hn::Set(di, std::numeric_limits<std::int32_t>::max());
  }

  const float* row = table.screen;
  auto label = hn::Zero(di);
  for (int group = 0; group < table.groups; ++group) {
    hn::Vec<Floats> score[kGroupSize][kVectors];
    for (std::size_t j = 0; j < kGroupSize; ++j) {
      for (std::size_t v = 0; v < kVectors; ++v) score[j][v] = norm(v) + hn::Set(df, row[j]);
    }
    row += kGroupSize;
    for (std::size_t b = 1; b <= bands; ++b, row += kGroupSize) {
      for (std::size_t v = 0; v < kVectors; ++v) {
        const auto y = hn::Load(df, rows + b * kBatch + v * kLanes);
        for (std::size_t j = 0; j < kGroupSize; ++j) {
          score[j][v] = hn::MulAdd(y, hn::Set(df, row[j]), score[j][v]);
        }
      }
    }
#pragma GCC unroll 4
    for (std::size_t j = 0; j < kGroupSize; ++j, label += hn::Set(di, 1)) {
      for (std::size_t v = 0; v < kVectors; ++v) {
        const auto key = hn::OrAnd(label, hn::BitCast(di, score[j][v]), hn::Not(label_mask));
        second[v] = hn::Min(second[v], hn::Max(best[v], key));
        best[v] = hn::Min(best[v], key);
      }
    }
  }

  BatchMask doubtful = 0;
  for (std::size_t v = 0; v < kVectors; ++v) {
    const auto runner_up = hn::BitCast(df, second[v]);
    const auto error =
        hn::MulAdd(norm(v), hn::Set(df, table.rounding),
                   hn::MulAdd(runner_up, hn::Set(df, score_error), hn::Set(df, table.slack)));
    doubtful |= bits_of(df, hn::Not(runner_up - hn::BitCast(df, best[v]) > error), v * kLanes);
    hn::StoreU(hn::DemoteTo(Labels(), best[v] & label_mask), Labels(), labels + v * kLanes);
  }
  return doubtful;
}

HWY_INLINE BatchMask differing(const Label* a, const Label* b) {
  const hn::CappedTag<Label, 16> d;
  BatchMask differ = 0;
  for (std::size_t i = 0; i < kBatch; i += hn::Lanes(d)) {
    differ |= bits_of(d, hn::LoadU(d, a + i) != hn::LoadU(d, b + i), i);
  }
  return differ;
}

/// Adds a whole batch to the tally. Band by band, its values are split into digits in vectors.
template <std::floating_point T>
HWY_INLINE void tally_batch(const T* values, std::size_t stride, const CenterTable& table,
                            const Label* labels, std::int64_t* HWY_RESTRICT cells) {
  constexpr int kDigits = FixedPoint<T>::kDigitsPerValue;
  const std::ptrdiff_t row_size = table.row_size();
  cells[table.clusters * row_size] += kBatch;
  std::int64_t* rows[kBatch];
  for (std::size_t i = 0; i < kBatch; ++i) {
    rows[i] = cells + labels[i] * row_size;
    ++rows[i][0];
    for_each_square(values + i, stride, table, [&](int cell, int term) { rows[i][cell] += term; });
  }
  for (int b = 0; b < table.bands; ++b, values += stride) {
    int first_cells[kBatch];
    int digits[kDigits][kBatch];
    const int unit = table.terms[b].unit;
    const int first = 1 + b * table.columns;
    for (std::size_t i = 0; i < kBatch; ++i) {
      int n = 0;
      FixedPoint<T>::split(values[i], unit, [&](int column, int digit) {
        first_cells[i] = first + column - n;
        digits[n++][i] = digit;
      });
    }
    for (std::size_t i = 0; i < kBatch; ++i) {
      std::int64_t* cell = rows[i] + first_cells[i];
      for (int n = 0; n < kDigits; ++n) cell[n] += digits[n][i];
    }
  }
}

/// Updates the tally for the samples of a batch that `moved` names.
template <typename T>
HWY_INLINE void tally_moves(const T* values, std::size_t stride, const CenterTable& table,
                            BatchMask moved, const Label* from, const Label* to,
                            std::int64_t* HWY_RESTRICT cells) {
  if constexpr (std::floating_point<T>) {
    if (from == nullptr && moved == ~BatchMask{0}) {
      return tally_batch(values, stride, table, to, cells);
    }
  }
  const std::ptrdiff_t row_size = table.row_size();
  cells[table.clusters * row_size] += std::popcount(moved);
  for (; moved != 0; moved &= moved - 1) {
    const int i = std::countr_zero(moved);
    std::int64_t* gains = cells + to[i] * row_size;
    if (from == nullptr) {
      for_each_term(values + i, stride, table, [&](int cell, int term) { gains[cell] += term; });
    } else {
      std::int64_t* losses = cells + from[i] * row_size;
      for_each_term(values + i, stride, table, [&](int cell, int term) {
        gains[cell] += term;
        losses[cell] -= term;
      });
    }
  }
}

template <typename T>
void assign_typed(const SampleView& samples, const CenterTable table, PassKind kind, Label* labels,
                  std::int64_t* cells) {
  const auto rows = hwy::AllocateAligned<float>((1 + samples.bands) * kBatch);
  Label found[kBatch];
  Label previous[kBatch] = {};

  for (std::size_t first = 0; first < samples.count; first += kBatch) {
    const std::size_t count = std::min(kBatch, samples.count - first);
    const BatchMask present = ~BatchMask{0} >> (kBatch - count);
    const T* values = samples.band<T>(0) + first;
    // A copy of fixed length is a few vector moves.
    const auto copy = [count](const Label* from, Label* to) {
      count == kBatch ? std::copy_n(from, kBatch, to) : std::copy_n(from, count, to);
    };

    project(values, samples.stride, table, rows.get());
    BatchMask doubtful = 0;
    for (std::size_t i = 0; i < kBatch; i += kStrip) {
      doubtful |= screen(rows.get() + i, table, found + i) << i;
    }
    for (doubtful &= present; doubtful != 0; doubtful &= doubtful - 1) {
      const int i = std::countr_zero(doubtful);
      found[i] = static_cast<Label>(exact_nearest(values + i, samples.stride, table, 0, 1).cluster);
    }

    if (kind == PassKind::kFirst) {
      tally_moves(values, samples.stride, table, present, nullptr, found, cells);
    } else if (kind == PassKind::kUpdate) {
      copy(labels + first, previous);
      const BatchMask moved = differing(previous, found) & present;
      if (moved == 0) continue;
      tally_moves(values, samples.stride, table, moved, previous, found, cells);
    }
    copy(found, labels + first);
  }
}

void assign_any(const SampleView& samples, const CenterTable& table, PassKind kind, Label* labels,
                std::int64_t* cells) {
  with_type(samples.type,
            [&]<typename T>() { assign_typed<T>(samples, table, kind, labels, cells); });
}

}  // namespace
}  // namespace geocluster::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geocluster::cpu {

HWY_EXPORT(assign_any);

void assign_samples(const SampleView& samples, const CenterTable& table, PassKind kind,
                    Label* labels, std::int64_t* cells) {
  HWY_DYNAMIC_DISPATCH(assign_any)(samples, table, kind, labels, cells);
}

}  // namespace geocluster::cpu
#endif
