#include "geocluster/plugin/input/image.hpp"

#include <algorithm>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {

std::size_t CachedImage::bytes_for_rows(const RasterLayout& layout, std::size_t rows) {
  const auto block = static_cast<std::size_t>(layout.tiling.tile.height);
  const std::size_t met =
      std::min(round_up(rows - 1, block) + block, static_cast<std::size_t>(layout.size().height));
  return met * bytes_of(layout, {layout.size().width, 1});
}

std::shared_ptr<Shared<Patch>> CachedImage::begin_reading(std::size_t block) const {
  const Window window = layout_.tiling[block];
  auto patch = cache_.find(block, bytes_of(layout_, window.size));
  patch->read_unless_begun(
      [&] { return spread(source_.read(block), window, layout_.size().width); });
  return patch;
}

Patch CachedImage::read(const Window& window) const {
  const std::size_t pixels = window.size.pixels();
  Patch patch{
      window, {layout_.type, layout_.bands.size(), pixels}, std::vector<std::uint8_t>(pixels)};
  for (const std::size_t block : layout_.tiling.covering(window)) {
    copy_overlap(begin_reading(block)->get(), patch);
  }
  return patch;
}

void CachedImage::prefetch(const Window& window) const {
  const std::vector<std::size_t> blocks = layout_.tiling.covering(window);
  std::size_t bytes = 0;
  for (const std::size_t block : blocks) bytes += bytes_of(layout_, layout_.tiling[block].size);
  if (bytes > cache_.capacity()) return;
  parallel_each(blocks.size(), [&](std::size_t i) { begin_reading(blocks[i]); });
}

}  // namespace geocluster
