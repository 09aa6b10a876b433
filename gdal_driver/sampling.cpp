#include "geocluster/gdal_driver/sampling.hpp"

#include <algorithm>
#include <span>

namespace geocluster::driver {
namespace {

std::span<const int> within(std::span<const int> positions, int first, int count) {
  return {std::ranges::lower_bound(positions, first),
          std::ranges::lower_bound(positions, first + count)};
}

template <typename T>
void copy_window(const Pixels& ids, GDALDataType type, const Window& window,
                 std::span<const int> columns, std::span<const int> rows, const Buffer& buffer) {
  const std::span own_columns = within(columns, window.x, window.size.width);
  const bool has_gaps = own_columns.back() - own_columns.front() >= std::ssize(own_columns);
  std::vector<T> picked(has_gaps ? own_columns.size() : 0);
  std::byte* corner = buffer.first + (own_columns.data() - columns.data()) * buffer.pixel_step;
  for (const int& y : within(rows, window.y, window.size.height)) {
    const T* row =
        reinterpret_cast<const T*>(ids.data()) + Size{window.size.width, y - window.y}.pixels();
    for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = row[own_columns[i] - window.x];
    GDALCopyWords64(has_gaps ? picked.data() : row + (own_columns.front() - window.x), type,
                    sizeof(T), corner + (&y - rows.data()) * buffer.row_step, buffer.type,
                    static_cast<int>(buffer.pixel_step), std::ssize(own_columns));
  }
}

/// The map's columns or rows for `count` from `first`, where `own` span the map's `whole`.
std::vector<int> positions_in_map(int first, int count, int own, int whole) {
  std::vector<int> positions(static_cast<std::size_t>(count));
  std::int64_t centre = 2 * std::int64_t{first} + 1;
  for (int& position : positions) {
    position =
        static_cast<int>(own == whole ? centre / 2 : centre * whole / (2 * std::int64_t{own}));
    centre += 2;
  }
  return positions;
}

}  // namespace

Sampling::Sampling(Classification& map, Size size, const Window& part)
    : map_(map),
      columns_(positions_in_map(part.x, part.size.width, size.width, map.layout().size().width)),
      rows_(positions_in_map(part.y, part.size.height, size.height, map.layout().size().height)) {
  const Tiling& tiling = map.layout().tiling;
  const Size reach{columns_.back() - columns_.front() + 1, rows_.back() - rows_.front() + 1};
  windows_ = tiling.covering({columns_.front(), rows_.front(), reach});
  std::erase_if(windows_, [&](std::size_t index) {
    const Window window = tiling[index];
    return within(columns_, window.x, window.size.width).empty() ||
           within(rows_, window.y, window.size.height).empty();
  });
}

void Sampling::copy_to(const Buffer& buffer) const {
  const SampleType type = map_.id_type();
  const auto copy = type == SampleType::kUInt8 ? copy_window<std::uint8_t> : copy_window<ClassId>;
  map_.visit(windows_, [&](std::size_t index, const Pixels& ids) {
    copy(ids, to_gdal(type), map_.layout().tiling[index], columns_, rows_, buffer);
  });
}

void Sampling::label_ahead() const {
  if (map_.can_keep(windows_.size())) map_.visit(windows_, [](std::size_t, const Pixels&) {});
}

}  // namespace geocluster::driver
