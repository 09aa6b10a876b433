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
      windows.count() > windows.columns() &&
      (windows.tile.height % tiles.tile.height != 0 || windows.lead.height != 0);
  const auto down_a_window = static_cast<std::size_t>(windows.tile.height / tiles.tile.height);
  const std::size_t count = (splits_rows ? tiles.columns() : 0) + down_a_window + 3;
  return count * tiles.tile.pixels() * pixel_bytes;
}

void TileAssembler::add(const Window& window, std::span<const std::byte> pixels) {
  for (const std::size_t index : tiles_.covering(window)) add_to_tile(index, window, pixels);
}

void TileAssembler::add_to_tile(std::size_t index, const Window& window,
                                std::span<const std::byte> pixels) {
  const Window tile = tiles_[index];
  const auto [left, top, common] = overlap(tile, window);
  const auto offset = [this](int x, int y, int width) {
    return (Size{width, y}.pixels() + static_cast<std::size_t>(x)) * pixel_bytes_;
  };

  Unfinished& unfinished = unfinished_[index];
  unfinished.pixels.resize(tiles_.tile.pixels() * pixel_bytes_);
  for (int y = top; y < top + common.height; ++y) {
    std::memcpy(&unfinished.pixels[offset(left - tile.x, y - tile.y, tiles_.tile.width)],
                &pixels[offset(left - window.x, y - window.y, window.size.width)],
                static_cast<std::size_t>(common.width) * pixel_bytes_);
  }
  unfinished.arrived += common.pixels();
  if (unfinished.arrived == tile.size.pixels()) {
    emit_(tile.x / tiles_.tile.width, tile.y / tiles_.tile.height, unfinished.pixels);
    unfinished_.erase(index);
  }
}

}  // namespace geocluster
