#pragma once

// The arithmetic of affinity propagation (Frey and Dueck, 2007), shared by every back end.
//
// Neither matrix of messages is stored whole. Off the diagonal:
//
// - The responsibility R(i, k) is share x s(i, k) - level(i), plus a bonus at the few k that have
//   been row i's best. `share` is the damped mean of 1, and `level` that of the row's maximum.
// - The availability A(i, k) is the same in every row where R(i, k) has never been positive. Only
//   the tiles of 32 x 32 pairs in which it may have been are stored, and those are a row's nearest.
//
// No availability is positive, so a row's maxima also lie in its nearest tiles. A sweep takes one
// tile of rows at a time: it updates their availabilities and finds their maxima, and then adds
// their positive responsibilities to the columns, in fixed point.

#include <cstdint>
#include <limits>

#include "geocluster/core/pairwise/dissimilarity.hpp"

namespace geocluster {

inline constexpr float kNever = -std::numeric_limits<float>::infinity();
inline constexpr int kTilePairs = kTilePoints * kTilePoints;

/// A tile of columns, as a tile of rows sees it.
struct Neighbor {
  float least;  ///< Dissimilarity of any of their pairs.
  std::uint32_t tile;
};

/// Where a pair lies in its row: its tile's rank among the neighbours x kTilePoints + its column
/// there.
using Place = std::uint32_t;
inline constexpr Place kDiagonal = std::numeric_limits<Place>::max();

struct alignas(16) Bonus {
  PointIndex column;
  Place place;
  float similarity;
  float value;
};

/// A point, as a row of messages.
struct Row {
  float weight = 1;  ///< s(i, k) = -weight x dissimilarity
  float preference = 0;
  float level = 0;  ///< Infinite in the rows that pad the last tile.
  float own_responsibility = 0;
  float own_availability = 0;
  std::uint32_t bonuses = 0;
};

/// A point, as a column.
struct alignas(16) Column {
  float support;       ///< R(k, k) and the positive R(i, k), summed.
  float availability;  ///< Wherever it is not stored; kNever in the columns that pad the last tile.
  float earlier_availability;
};

/// What core learns of each point from a sweep.
struct RowOutcome {
  std::uint32_t tiles_needed;
  std::uint32_t bonuses : 31;
  std::uint32_t is_exemplar : 1;
};

/// A tile whose availabilities are to be stored from now on.
struct NewTile {
  std::uint32_t rows;
  std::uint32_t rank;
  float* values;
};

/// The pointers address the memory of the device that sweeps.
struct MessageTable {
  PointTable points;   ///< Padded to whole tiles.
  const float* panel;  ///< Of all points.
  std::uint32_t count;
  std::uint32_t tiles;
  const Neighbor* neighbors;  ///< For each tile all tiles: itself, and then the nearest first.
  float** stored;  ///< Beside each neighbour: its availabilities column after column, or null.
  Row* rows;
  Column* columns;
  Bonus* bonuses;  ///< Every row's first, then every row's second, ...; with room for one more.
  std::int64_t* sums;
  RowOutcome* outcomes;

  float damping;
  float earlier_share;
  float share;
  float reinforcement;  ///< See Aid.
  float sum_scale;      ///< A power of two.

  GEOCLUSTER_HOST_DEVICE std::size_t first_neighbor(std::uint32_t tile) const {
    return std::size_t{tile} * tiles;
  }
  GEOCLUSTER_HOST_DEVICE Bonus& bonus(PointIndex row, std::uint32_t index) const {
    return bonuses[std::size_t{index} * count + row];
  }
  GEOCLUSTER_HOST_DEVICE std::int64_t to_sum(float responsibility) const {
    return static_cast<std::int64_t>(responsibility * sum_scale);
  }
};

GEOCLUSTER_HOST_DEVICE float damp(float old, float target, float damping) {
  return std::fma(damping, old, (1 - damping) * target);
}

/// Without any bonus.
GEOCLUSTER_HOST_DEVICE float responsibility(float share, float similarity, float level) {
  return std::fma(share, similarity, -level);
}

GEOCLUSTER_HOST_DEVICE float positive(float value) { return greater(value, 0.0F); }

/// What an availability moves towards.
GEOCLUSTER_HOST_DEVICE float offer(float support, float responsibility) {
  // Decaying to 0 would pass through subnormal numbers, which are slow.
  constexpr float kAlmostZero = -0x1p-100F;
  return lesser(support - positive(responsibility), kAlmostZero);
}

GEOCLUSTER_HOST_DEVICE float next_availability(const MessageTable& table, float old, float support,
                                               float similarity, float level) {
  return damp(old, offer(support, responsibility(table.earlier_share, similarity, level)),
              table.damping);
}

/// Keeps the two largest values in `first` and `second`. Of equal ones, the place does not matter.
GEOCLUSTER_HOST_DEVICE void keep_top_two(float value, Place at, float& first, float& second,
                                         Place& place) {
  place = value > first ? at : place;
  second = greater(second, lesser(first, value));
  first = greater(first, value);
}

/// Of availability + similarity in one row.
struct TopTwo {
  float first = kNever;
  float second = kNever;
  Place place = kDiagonal;
};

/// How many neighbours of a row's tile may hold a positive responsibility of that row.
GEOCLUSTER_HOST_DEVICE std::uint32_t reach(const MessageTable& table, PointIndex i,
                                           const Row& row) {
  const Neighbor* neighbors = table.neighbors + table.first_neighbor(i / kTilePoints);
  std::uint32_t low = 1;
  for (std::uint32_t high = table.tiles; low < high;) {
    const std::uint32_t middle = (low + high) / 2;
    if (responsibility(table.share, -row.weight * neighbors[middle].least, row.level) > 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Fills one pair of a tile with the availability that it had while it was not stored.
GEOCLUSTER_HOST_DEVICE void open_pair(const MessageTable& table, const NewTile& tile,
                                      std::uint32_t pair) {
  const std::size_t neighbor = table.first_neighbor(tile.rows) + tile.rank;
  const Column& column =
      table.columns[table.neighbors[neighbor].tile * kTilePoints + pair / kTilePoints];
  const bool is_diagonal = tile.rank == 0 && pair / kTilePoints == pair % kTilePoints;
  tile.values[pair] = is_diagonal ? kNever : column.earlier_availability;
  if (pair == 0) table.stored[neighbor] = tile.values;
}

/// The first step for a row. It shifts the availabilities that have a bonus, so that an update that
/// ignores the bonus comes out right. Returns the diagonal's part in the maxima.
GEOCLUSTER_HOST_DEVICE TopTwo begin_row(const MessageTable& table, PointIndex i) {
  const Row row = table.rows[i];
  float* const* stored = table.stored + table.first_neighbor(i / kTilePoints);
  for (std::uint32_t b = 0; b < row.bonuses; ++b) {
    const Bonus bonus = table.bonus(i, b);
    const float support = table.columns[bonus.column].support;
    const float plain = responsibility(table.earlier_share, bonus.similarity, row.level);
    stored[bonus.place / kTilePoints][bonus.place % kTilePoints * kTilePoints + i % kTilePoints] +=
        (1 - table.damping) / table.damping *
        (offer(support, plain + bonus.value) - offer(support, plain));
  }
  return {row.preference + row.own_availability};
}

/// Updates a row's responsibilities from its maxima. Calls `add(column, term)` for what its bonuses
/// and its diagonal change in the sums. `measure(column)` gives a dissimilarity. Returns how many
/// neighbours hold positive responsibilities.
template <typename Measure, typename Add>
GEOCLUSTER_HOST_DEVICE std::uint32_t end_row(const MessageTable& table, PointIndex i,
                                             const TopTwo& top, const Measure& measure,
                                             const Add& add) {
  Row row = table.rows[i];
  const bool is_own_best = top.place == kDiagonal;
  row.level = damp(row.level, top.first, table.damping);
  row.own_responsibility =
      damp(row.own_responsibility, row.preference - (is_own_best ? top.second : top.first),
           table.damping);
  add(i, -table.to_sum(positive(-row.level)));

  const std::uint32_t with_positives = reach(table, i, row);
  std::uint32_t needed = with_positives;
  std::uint32_t kept = 0;
  float lead = is_own_best ? 0 : top.first - top.second;
  const auto update = [&](Bonus bonus) {
    const bool leads = bonus.place == top.place;
    bonus.value = damp(bonus.value, leads ? lead : 0, table.damping);
    if (leads) lead = 0;
    // It has faded below the rounding of what it is added to.
    if (bonus.value <= std::abs(row.level) * 0x1p-26F) return;
    const float plain = responsibility(table.share, bonus.similarity, row.level);
    add(bonus.column, table.to_sum(positive(plain + bonus.value)) - table.to_sum(positive(plain)));
    needed = greater(needed, bonus.place / kTilePoints + 1);
    table.bonus(i, kept++) = bonus;
  };
  for (std::uint32_t b = 0; b < row.bonuses; ++b) update(table.bonus(i, b));
  if (lead > 0) {
    const Neighbor& neighbor =
        table.neighbors[table.first_neighbor(i / kTilePoints) + top.place / kTilePoints];
    const PointIndex column = neighbor.tile * kTilePoints + top.place % kTilePoints;
    update({column, top.place, -row.weight * measure(column), 0});
  }
  row.bonuses = kept;
  table.rows[i] = row;
  table.outcomes[i].tiles_needed = needed;
  return with_positives;
}

/// The last step of a sweep, once every row has added to the sums.
GEOCLUSTER_HOST_DEVICE void end_column(const MessageTable& table, PointIndex k) {
  Row& row = table.rows[k];
  Column& column = table.columns[k];
  const float from_others = positive(static_cast<float>(table.sums[k]) / table.sum_scale);
  table.sums[k] = 0;
  column.support = row.own_responsibility + from_others;
  column.earlier_availability = column.availability;
  column.availability = damp(column.availability, offer(column.support, 0), table.damping);
  row.own_availability = damp(row.own_availability, from_others, table.damping);
  const bool is_exemplar = row.own_availability + row.own_responsibility > 0;
  row.preference +=
      std::abs(row.preference) * (is_exemplar ? table.reinforcement : -table.reinforcement);
  table.outcomes[k] = {table.outcomes[k].tiles_needed, row.bonuses & 0x7FFFFFFFU,
                       is_exemplar ? 1U : 0U};
}

}  // namespace geocluster
