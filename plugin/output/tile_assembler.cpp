#include "geocluster/plugin/output/tile_assembler.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace geocluster {

TileAssembler::TileAssembler(Tiling tiles, std::size_t pixel_bytes, Emit emit)
    : tiles_(tiles), pixel_bytes_(pixel_bytes), emit_(std::move(emit)) {}

std::size_t TileAssembler::bytes_needed(const Tiling& tiles, std::size_t pixel_bytes,
                                        const Tiling& windows) {
  const bool splits_rows =
      windows.tile.height % tiles.tile.height != 0 && windows.tile.height < tiles.raster.height;
  const auto down_a_window = static_cast<std::size_t>(windows.tile.height / tiles.tile.height);
  const std::size_t count = (splits_rows ? tiles.columns() : 0) + down_a_window + 3;
  return count * tiles.tile.pixels() * pixel_bytes;
}

void TileAssembler::add(const Window& window, std::span<const std::byte> pixels) {
  const int last_row = (window.y + window.size.height - 1) / tiles_.tile.height;
  const int last_column = (window.x + window.size.width - 1) / tiles_.tile.width;
  for (int row = window.y / tiles_.tile.height; row <= last_row; ++row) {
    for (int column = window.x / tiles_.tile.width; column <= last_column; ++column) {
      add_to_tile(column, row, window, pixels);
    }
  }
}

void TileAssembler::add_to_tile(int column, int row, const Window& window,
                                std::span<const std::byte> pixels) {
  const std::size_t index =
      static_cast<std::size_t>(row) * tiles_.columns() + static_cast<std::size_t>(column);
  const Window tile = tiles_[index];
  const int left = std::max(tile.x, window.x);
  const int top = std::max(tile.y, window.y);
  const Size overlap{std::min(tile.x + tile.size.width, window.x + window.size.width) - left,
                     std::min(tile.y + tile.size.height, window.y + window.size.height) - top};
  const auto offset = [this](int x, int y, int width) {
    return (Size{width, y}.pixels() + static_cast<std::size_t>(x)) * pixel_bytes_;
  };

  Unfinished& unfinished = unfinished_[index];
  unfinished.pixels.resize(tiles_.tile.pixels() * pixel_bytes_);
  for (int y = top; y < top + overlap.height; ++y) {
    std::memcpy(&unfinished.pixels[offset(left - tile.x, y - tile.y, tiles_.tile.width)],
                &pixels[offset(left - window.x, y - window.y, window.size.width)],
                static_cast<std::size_t>(overlap.width) * pixel_bytes_);
  }
  unfinished.arrived += overlap.pixels();
  if (unfinished.arrived == tile.size.pixels()) {
    emit_(column, row, unfinished.pixels);
    unfinished_.erase(index);
  }
}

}  // namespace geocluster
