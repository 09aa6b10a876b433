#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {

/// Turns windows of any shape into whole tiles, so that each tile is compressed and written once.
class TileAssembler {
 public:
  /// Gets a tile's column and row, and its pixels. Those outside the raster are zero.
  using Emit = std::function<void(int, int, std::span<std::byte>)>;

  TileAssembler(Tiling tiles, std::size_t pixel_bytes, Emit emit);

  /// The most memory held in unfinished tiles, when `windows` arrive in order.
  static std::size_t bytes_needed(const Tiling& tiles, std::size_t pixel_bytes,
                                  const Tiling& windows);

  /// Every pixel must arrive exactly once.
  void add(const Window& window, std::span<const std::byte> pixels);

 private:
  struct Unfinished {
    std::vector<std::byte> pixels;
    std::uint64_t arrived = 0;
  };

  void add_to_tile(std::size_t index, const Window& window, std::span<const std::byte> pixels);

  Tiling tiles_;
  std::size_t pixel_bytes_;
  Emit emit_;
  std::map<std::size_t, Unfinished> unfinished_;
};

}  // namespace geocluster
