#include "geocluster/core/pairwise/messages.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kUsualBonuses = 16;
constexpr std::size_t kTileBytes = kTilePairs * sizeof(float);

/// No responsibility between two points is above minus the least preference, which
/// reinforcement can double.
float sum_scale_for(std::span<const float> preferences) {
  const float largest = std::max(-std::ranges::min(preferences), 0x1p-60F);
  const int count_bits = std::bit_width(preferences.size());
  return std::ldexp(1.0F, 60 - count_bits - std::ilogb(largest));
}

std::size_t bytes_with(std::size_t stored_tiles, std::size_t points) {
  // The room for bonuses may double three times.
  return Messages::least_bytes(points) + stored_tiles * kTileBytes +
         14 * kUsualBonuses * points * sizeof(Bonus);
}

}  // namespace

Messages::Messages(const TiledPoints& tiled, std::span<const float> preferences, float damping,
                   std::unique_ptr<PairEngine> engine)
    : tiled_(tiled),
      engine_(std::move(engine)),
      outcomes_(preferences.size(), {.tiles_needed = 1, .bonuses = 0, .is_exemplar = 0}),
      stored_tiles_(tiled.tiles) {
  const PointIndex padded = tiled.points.size();
  std::vector<Row> rows(padded, {.level = -kNever});
  std::vector<Column> columns(padded, {0, kNever, kNever});
  for (PointIndex i = 0; i < preferences.size(); ++i) {
    rows[i] = {static_cast<float>(tiled.points[i].weight), preferences[tiled.order[i]]};
    columns[i] = {};
  }
  table_ = {.points = tiled.points.table_in(*engine_),
            .panel = engine_->share(tiled.panel),
            .count = static_cast<PointIndex>(preferences.size()),
            .tiles = tiled.tiles,
            .neighbors = engine_->share(tiled.neighbors),
            .stored = engine_->allocate<float*>(tiled.neighbors.size()),
            .rows = engine_->copy_of(rows),
            .columns = engine_->copy_of(columns),
            .bonuses = nullptr,
            .sums = engine_->allocate<std::int64_t>(padded),
            .outcomes = engine_->allocate<RowOutcome>(padded),
            .damping = damping,
            .earlier_share = 0,
            .share = 0,
            .reinforcement = 0,
            .sum_scale = sum_scale_for(preferences)};
}

std::size_t Messages::least_bytes(std::size_t points) {
  const std::size_t tiles = divide_up(points, kTilePoints);
  const std::size_t per_point = sizeof(Row) + sizeof(Column) + sizeof(std::int64_t) +
                                sizeof(RowOutcome) + kUsualBonuses * sizeof(Bonus);
  return tiles * (tiles * sizeof(float*) + kTileBytes + kTilePoints * per_point);
}

std::size_t Messages::most_bytes(std::size_t points) {
  const std::size_t tiles = divide_up(points, kTilePoints);
  return bytes_with(tiles * tiles, points);
}

std::size_t Messages::most_bytes(const TiledPoints& tiled, std::span<const float> preferences) {
  // A pair whose similarity is below its row's preference is never positive, nor the best.
  std::size_t tiles = 0;
  for (std::size_t first = 0; first < preferences.size(); first += kTilePoints) {
    float reach = 0;
    for (auto i = static_cast<PointIndex>(first);
         i < std::min(first + kTilePoints, preferences.size()); ++i) {
      reach = std::max(reach,
                       -preferences[tiled.order[i]] / static_cast<float>(tiled.points[i].weight));
    }
    tiles += static_cast<std::size_t>(std::ranges::count_if(
        std::span(tiled.neighbors).subspan(first / kTilePoints * tiled.tiles, tiled.tiles),
        [reach](const Neighbor& neighbor) { return neighbor.least <= 1.001F * reach; }));
  }
  return bytes_with(tiles, preferences.size());
}

std::vector<PointIndex> Messages::iterate(float reinforcement) {
  make_room();
  table_.reinforcement = reinforcement;
  table_.earlier_share = table_.share;
  table_.share = damp(table_.share, 1, table_.damping);
  engine_->sweep(table_);
  engine_->read<RowOutcome>(table_.outcomes, outcomes_);
  std::vector<PointIndex> exemplars;
  for (std::size_t i = 0; i < outcomes_.size(); ++i) {
    if (outcomes_[i].is_exemplar != 0) exemplars.push_back(tiled_.order[i]);
  }
  std::ranges::sort(exemplars);
  return exemplars;
}

std::vector<float> Messages::evidence() const {
  std::vector<Row> rows(table_.count);
  engine_->read<Row>(table_.rows, rows);
  std::vector<float> evidence(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    evidence[tiled_.order[i]] = rows[i].own_availability + rows[i].own_responsibility;
  }
  return evidence;
}

void Messages::make_room() {
  std::vector<NewTile> opened;
  std::uint32_t most_bonuses = 0;
  for (PointIndex i = 0; i < table_.count; ++i) {
    most_bonuses = std::max<std::uint32_t>(most_bonuses, outcomes_[i].bonuses);
    for (std::uint32_t& rank = stored_tiles_[i / kTilePoints]; rank < outcomes_[i].tiles_needed;
         ++rank) {
      opened.push_back({i / kTilePoints, rank, nullptr});
    }
  }
  if (!opened.empty()) {
    auto* values = engine_->allocate<float>(opened.size() * kTilePairs);
    for (std::size_t t = 0; t < opened.size(); ++t) opened[t].values = values + t * kTilePairs;
    engine_->open_tiles(table_, opened);
  }
  if (most_bonuses == bonus_room_) {
    std::vector<Bonus> bonuses(bonus_room_ * table_.count);
    engine_->read<Bonus>(table_.bonuses, bonuses);
    bonus_room_ = std::max(kUsualBonuses, 2 * bonus_room_);
    table_.bonuses = engine_->allocate<Bonus>(bonus_room_ * table_.count);
    engine_->write<Bonus>(bonuses, table_.bonuses);
  }
}

}  // namespace geocluster
