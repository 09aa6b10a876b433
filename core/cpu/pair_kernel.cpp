#include "geocluster/core/cpu/pair_kernel.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geocluster/core/cpu/pair_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geocluster::cpu::HWY_NAMESPACE {
namespace {

// The formulas are scalar, since the GPU shares them. The compiler vectorizes their loops over
// lanes for each target.

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
constexpr std::size_t kLanes = hn::MaxLanes(Floats());

/// One value for each point of a tile.
template <typename T>
struct alignas(64) Lanes : std::array<T, kTilePoints> {};

template <std::size_t kCount>
using Rows = std::array<const float*, kCount>;

/// The sums stay in registers across the bands, a strip of lanes at a time.
template <Form kForm, std::size_t kCount>
HWY_INLINE void measure_as(const PointTable& table, const Rows<kCount>& rows, Heading heading,
                           const float* HWY_RESTRICT tile, Lanes<float>* HWY_RESTRICT out) {
  constexpr std::size_t kVectors = kLanes == 16 || kCount == 1 ? kTilePoints / kLanes : 1;
  const Floats df;
  const bool reversed = kForm == Form::kLookup && heading == Heading::kFromLanes;
  for (std::size_t strip = 0; strip < kTilePoints; strip += kVectors * kLanes) {
    hn::Vec<Floats> sums[kCount * kVectors];
    GEOCLUSTER_UNROLL
    for (auto& sum : sums) sum = hn::Zero(df);
    for (int b = 0; b < table.bands; ++b) {
      GEOCLUSTER_UNROLL
      for (std::size_t s = 0; s < kCount * kVectors; ++s) {
        const float own = rows[s / kVectors][b];
        const float* others = tile + table.in_panel(strip, b) + s % kVectors * kLanes;
        HWY_ALIGN float sum[kLanes];
        hn::Store(sums[s], df, sum);
#pragma omp simd
        for (std::size_t l = 0; l < kLanes; ++l) {
          sum[l] = add_band<kForm>(sum[l], reversed ? others[l] : own, reversed ? own : others[l],
                                   b, table);
        }
        sums[s] = hn::Load(df, sum);
      }
    }
    GEOCLUSTER_UNROLL
    for (std::size_t s = 0; s < kCount * kVectors; ++s) {
      hn::Store(sums[s], df, &out[s / kVectors][strip + s % kVectors * kLanes]);
    }
  }
  for (std::size_t r = 0; r < kCount; ++r) {
#pragma omp simd
    for (std::size_t l = 0; l < kTilePoints; ++l) out[r][l] = finish_sum<kForm>(out[r][l]);
  }
}

/// Writes the dissimilarities between each of `rows` and the points of a panel's `tile`.
template <std::size_t kCount>
HWY_NOINLINE void measure_tile(const PointTable& table, const Rows<kCount>& rows, Heading heading,
                               const float* tile, Lanes<float>* out) {
  with_form(table.form,
            [&]<Form kForm>() HWY_ATTR { measure_as<kForm>(table, rows, heading, tile, out); });
}

template <std::size_t kCount>
HWY_INLINE void lower(const PointTable& table, const PointIndex* points, Heading heading,
                      const float* tile, Lanes<float>& least) {
  Rows<kCount> rows;
  for (std::size_t r = 0; r < kCount; ++r) rows[r] = table.row(points[r]);
  Lanes<float> measured[kCount];
  measure_tile(table, rows, heading, tile, measured);
  for (const Lanes<float>& values : measured) {
#pragma omp simd
    for (std::size_t l = 0; l < kTilePoints; ++l) least[l] = lesser(least[l], values[l]);
  }
}

void measure_panel(const PointTable& table, std::span<const PointIndex> points, Heading heading,
                   const float* panel, std::span<float> least) {
  for (std::size_t first = 0; first < least.size(); first += kTilePoints) {
    const float* tile = panel + table.in_panel(first);
    Lanes<float> found;
    found.fill(-kNever);
    std::size_t p = 0;
    for (; p + kAtOnce <= points.size(); p += kAtOnce) {
      lower<kAtOnce>(table, &points[p], heading, tile, found);
    }
    for (; p < points.size(); ++p) lower<1>(table, &points[p], heading, tile, found);
    std::copy_n(found.begin(), std::min<std::size_t>(kTilePoints, least.size() - first),
                &least[first]);
  }
}

void add_up(const SwapTable& table, std::uint32_t run, std::uint32_t lane) {
  const float* tile = table.panel + table.points.in_panel(lane);
  const float scale = table.cost_scale;
  Lanes<Loss> kept{};
  Lanes<Loss> removed{};
  const Demand* demands = table.demands + table.runs[run].first;
  for (const Demand* end = demands + table.runs[run].count; demands < end; demands += kAtOnce) {
    Rows<kAtOnce> rows;
    for (std::size_t r = 0; r < kAtOnce; ++r) rows[r] = table.points.row(demands[r].point);
    Lanes<float> measured[kAtOnce];
    measure_tile(table.points, rows, Heading::kToLanes, tile, measured);
    for (std::size_t r = 0; r < kAtOnce; ++r) {
      const Demand demand = demands[r];
#pragma omp simd
      for (std::size_t l = 0; l < kTilePoints; ++l) {
        add_demand(demand, to_cost(measured[r][l], scale), kept[l], removed[l]);
      }
    }
  }
  RunLoss* losses = table.losses + std::size_t{run} * table.lanes + lane;
  for (std::size_t l = 0; l < kTilePoints; ++l) losses[l] = {kept[l], removed[l]};
}

/// One tile of rows, through one sweep.
class RowSweep {
 public:
  RowSweep(const MessageTable& table, std::uint32_t tile)
      : table_(table),
        tile_(tile),
        first_row_(tile * kTilePoints),
        rows_(std::min<std::uint32_t>(kTilePoints, table.count - first_row_)),
        neighbors_(table.neighbors + table.first_neighbor(tile)) {}

  void run(std::int64_t* sums) {
    load_rows();
    for (std::uint32_t l = 0; l < kTilePoints; ++l) {
      const TopTwo top = l < rows_ ? begin_row(table_, first_row_ + l) : TopTwo{};
      std::tie(first_[l], second_[l], place_[l]) = std::tie(top.first, top.second, top.place);
    }
    float* const* stored = table_.stored + table_.first_neighbor(tile_);
    std::uint32_t rank = 0;
    for (; rank < table_.tiles && stored[rank] != nullptr; ++rank) scan<true>(rank, stored[rank]);
    for (; rank < table_.tiles && may_hold_maxima(rank); ++rank) scan<false>(rank, nullptr);

    std::uint32_t with_positives = 0;
    for (std::uint32_t l = 0; l < rows_; ++l) {
      const PointIndex i = first_row_ + l;
      with_positives = std::max(
          with_positives, end_row(
                              table_, i, {first_[l], second_[l], place_[l]},
                              [&](PointIndex k) { return dissimilarity(table_.points, i, k); },
                              [sums](PointIndex k, std::int64_t term) { sums[k] += term; }));
    }
    load_rows();
    for (rank = 0; rank < with_positives; ++rank) add_responsibilities(neighbors_[rank].tile, sums);
  }

 private:
  void load_rows() {
    for (std::uint32_t l = 0; l < kTilePoints; ++l) {
      weight_[l] = table_.rows[first_row_ + l].weight;
      level_[l] = table_.rows[first_row_ + l].level;
    }
  }

  /// Between the points of two tiles, one of which lies along the lanes.
  void measure_pairs(std::uint32_t tile, Heading heading, std::uint32_t lanes) {
    for (std::uint32_t first = 0; first < kTilePoints; first += kAtOnce) {
      Rows<kAtOnce> rows;
      for (std::uint32_t r = 0; r < kAtOnce; ++r) {
        rows[r] = table_.points.row(tile * kTilePoints + first + r);
      }
      measure_tile(table_.points, rows, heading,
                   table_.panel + table_.points.in_panel(std::size_t{lanes} * kTilePoints),
                   &measured_[first]);
    }
  }

  bool may_hold_maxima(std::uint32_t rank) const {
    const float least = neighbors_[rank].least;
    int above = 0;
#pragma omp simd reduction(+ : above)
    for (std::uint32_t l = 0; l < rows_; ++l) above += -weight_[l] * least > second_[l] ? 1 : 0;
    return above > 0;
  }

  template <bool kIsStored>
  void scan(std::uint32_t rank, float* HWY_RESTRICT stored) {
    const MessageTable table = table_;
    measure_pairs(neighbors_[rank].tile, Heading::kFromLanes, tile_);
    Lanes<float> first = first_;
    Lanes<float> second = second_;
    Lanes<Place> place = place_;
    for (std::uint32_t c = 0; c < kTilePoints; ++c) {
      const Column column = table.columns[neighbors_[rank].tile * kTilePoints + c];
#pragma omp simd
      for (std::size_t l = 0; l < kTilePoints; ++l) {
        const float similarity = -weight_[l] * measured_[c][l];
        const std::size_t pair = std::size_t{c} * kTilePoints + l;
        if constexpr (kIsStored) {
          stored[pair] =
              next_availability(table, stored[pair], column.support, similarity, level_[l]);
        }
        const float availability = kIsStored ? stored[pair] : column.availability;
        keep_top_two(availability + similarity, rank * kTilePoints + c, first[l], second[l],
                     place[l]);
      }
    }
    std::tie(first_, second_, place_) = std::tie(first, second, place);
  }

  void add_responsibilities(std::uint32_t columns, std::int64_t* sums) {
    measure_pairs(tile_, Heading::kToLanes, columns);
    const float share = table_.share;
    Lanes<float> total{};
    for (std::size_t r = 0; r < kTilePoints; ++r) {
#pragma omp simd
      for (std::size_t l = 0; l < kTilePoints; ++l) {
        total[l] += positive(responsibility(share, -weight_[r] * measured_[r][l], level_[r]));
      }
    }
    sums += std::size_t{columns} * kTilePoints;
#pragma omp simd
    for (std::size_t l = 0; l < kTilePoints; ++l) sums[l] += table_.to_sum(total[l]);
  }

  const MessageTable& table_;
  std::uint32_t tile_;
  PointIndex first_row_;
  std::uint32_t rows_;
  const Neighbor* neighbors_;
  Lanes<float> weight_{};
  Lanes<float> level_{};
  Lanes<float> first_{};
  Lanes<float> second_{};
  Lanes<Place> place_{};
  Lanes<float> measured_[kTilePoints]{};
};

void sweep(const MessageTable& table, std::uint32_t tile, std::int64_t* sums) {
  RowSweep(table, tile).run(sums);
}

}  // namespace
}  // namespace geocluster::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geocluster::cpu {

HWY_EXPORT(measure_panel);
HWY_EXPORT(add_up);
HWY_EXPORT(sweep);

void measure(const PointTable& table, std::span<const PointIndex> points, Heading heading,
             const float* panel, std::span<float> least) {
  HWY_DYNAMIC_DISPATCH(measure_panel)(table, points, heading, panel, least);
}

void add_up_run(const SwapTable& table, std::uint32_t run, std::uint32_t lane) {
  HWY_DYNAMIC_DISPATCH(add_up)(table, run, lane);
}

void sweep_rows(const MessageTable& table, std::uint32_t tile, std::int64_t* sums) {
  HWY_DYNAMIC_DISPATCH(sweep)(table, tile, sums);
}

}  // namespace geocluster::cpu
#endif
