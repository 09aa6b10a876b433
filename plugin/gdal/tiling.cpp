#include "geocluster/plugin/gdal/tiling.hpp"

#include <algorithm>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster {
namespace {

std::size_t tiles_along(int length, int tile) {
  return divide_up(static_cast<std::size_t>(length), static_cast<std::size_t>(tile));
}

}  // namespace

Tiling Tiling::of_blocks(Size raster, Size block, std::uint64_t pixels) {
  Size tile{std::min(block.width, raster.width), std::min(block.height, raster.height)};
  while (tile.pixels() < raster.pixels() && 2 * tile.pixels() <= pixels) {
    if (tile.height == raster.height || (tile.width <= tile.height && tile.width < raster.width)) {
      tile.width = std::min(2 * tile.width, raster.width);
    } else {
      tile.height = std::min(2 * tile.height, raster.height);
    }
  }
  return {raster, tile};
}

std::size_t Tiling::columns() const { return tiles_along(raster.width, tile.width); }

std::size_t Tiling::count() const { return columns() * tiles_along(raster.height, tile.height); }

Window Tiling::operator[](std::size_t index) const {
  const int x = static_cast<int>(index % columns()) * tile.width;
  const int y = static_cast<int>(index / columns()) * tile.height;
  return {x, y, {std::min(tile.width, raster.width - x), std::min(tile.height, raster.height - y)}};
}

Size size_of(GDALDataset& dataset) { return {dataset.GetRasterXSize(), dataset.GetRasterYSize()}; }

Size block_of(GDALRasterBand& band) {
  Size block;
  band.GetBlockSize(&block.width, &block.height);
  return block;
}

void flush_blocks(GDALDataset& dataset) {
  for (GDALRasterBand* band : dataset.GetBands()) band->FlushCache();
}

std::vector<double> read_window(GDALRasterBand& band, const Window& window) {
  const ReadSettings settings;
  const GdalErrors errors(std::string("cannot read ") + band.GetDataset()->GetDescription());
  const auto [width, height] = window.size;
  std::vector<double> values(window.size.pixels());
  errors.check(band.RasterIO(GF_Read, window.x, window.y, width, height, values.data(), width,
                             height, GDT_Float64, 0, 0, nullptr));
  flush_blocks(*band.GetDataset());
  return values;
}

}  // namespace geocluster
