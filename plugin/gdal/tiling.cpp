#include "geocluster/plugin/gdal/tiling.hpp"

#include <algorithm>
#include <complex>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster {
namespace {

std::size_t tiles_along(int length, int tile) {
  return divide_up(static_cast<std::size_t>(length), static_cast<std::size_t>(tile));
}

template <typename T>
constexpr GDALDataType kGdalType = GDT_CFloat64;
template <>
constexpr GDALDataType kGdalType<std::uint8_t> = GDT_Byte;
template <>
constexpr GDALDataType kGdalType<std::uint16_t> = GDT_UInt16;
template <>
constexpr GDALDataType kGdalType<float> = GDT_Float32;
template <>
constexpr GDALDataType kGdalType<double> = GDT_Float64;

}  // namespace

Window overlap(const Window& a, const Window& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x,
          y,
          {std::max(0, std::min(a.x + a.size.width, b.x + b.size.width) - x),
           std::max(0, std::min(a.y + a.size.height, b.y + b.size.height) - y)}};
}

Tiling Tiling::of_blocks(Size raster, Size block, std::uint64_t pixels, Size lead) {
  // Along a side that one block covers, the lead would only make the windows look larger.
  if (lead.width + raster.width <= block.width) lead.width = 0;
  if (lead.height + raster.height <= block.height) lead.height = 0;
  const Size all{lead.width + raster.width, lead.height + raster.height};
  Size tile{std::min(block.width, all.width), std::min(block.height, all.height)};
  while (tile.pixels() < all.pixels() && 2 * tile.pixels() <= pixels) {
    if (tile.height == all.height || (tile.width <= tile.height && tile.width < all.width)) {
      tile.width = std::min(2 * tile.width, all.width);
    } else {
      tile.height = std::min(2 * tile.height, all.height);
    }
  }
  return {raster, tile, lead};
}

std::size_t Tiling::columns() const { return tiles_along(lead.width + raster.width, tile.width); }

std::size_t Tiling::count() const {
  return columns() * tiles_along(lead.height + raster.height, tile.height);
}

Window Tiling::operator[](std::size_t index) const {
  const int x = static_cast<int>(index % columns()) * tile.width - lead.width;
  const int y = static_cast<int>(index / columns()) * tile.height - lead.height;
  return overlap({x, y, tile}, {0, 0, raster});
}

std::vector<std::size_t> Tiling::covering(const Window& part) const {
  const int left = lead.width + part.x;
  const int top = lead.height + part.y;
  std::vector<std::size_t> indices;
  for (int row = top / tile.height; row <= (top + part.size.height - 1) / tile.height; ++row) {
    for (int column = left / tile.width; column <= (left + part.size.width - 1) / tile.width;
         ++column) {
      indices.push_back(static_cast<std::size_t>(row) * columns() +
                        static_cast<std::size_t>(column));
    }
  }
  return indices;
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

template <typename T>
std::vector<T> read_window(GDALRasterBand& band, const Window& window, const GdalErrors& errors) {
  const auto [width, height] = window.size;
  std::vector<T> values(window.size.pixels());
  errors.check(band.RasterIO(GF_Read, window.x, window.y, width, height, values.data(), width,
                             height, kGdalType<T>, 0, 0, nullptr));
  return values;
}

template std::vector<std::uint8_t> read_window(GDALRasterBand&, const Window&, const GdalErrors&);
template std::vector<std::uint16_t> read_window(GDALRasterBand&, const Window&, const GdalErrors&);
template std::vector<float> read_window(GDALRasterBand&, const Window&, const GdalErrors&);
template std::vector<double> read_window(GDALRasterBand&, const Window&, const GdalErrors&);
template std::vector<std::complex<double>> read_window(GDALRasterBand&, const Window&,
                                                       const GdalErrors&);

std::vector<double> read_window(GDALRasterBand& band, const Window& window) {
  const ReadSettings settings;
  const GdalErrors errors(std::string("cannot read ") + band.GetDataset()->GetDescription());
  std::vector<double> values = read_window<double>(band, window, errors);
  flush_blocks(*band.GetDataset());
  return values;
}

}  // namespace geocluster
