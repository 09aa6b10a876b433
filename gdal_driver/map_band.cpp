#include "geocluster/gdal_driver/map_band.hpp"

#include <algorithm>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/gdal_driver/reporting.hpp"
#include "geocluster/gdal_driver/sampling.hpp"
#include "geocluster/plugin/output/attribute_table.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"
#include "geocluster/plugin/regions/class_map.hpp"

namespace geocluster::driver {
namespace {

/// Runs `use` on the classification, and tells GDAL of its failure or its notes.
CPLErr with_map(MapContents& contents, const std::function<void(Classification&)>& use) {
  return guarded(contents.name.c_str(), [&] {
    if (!contents.classification) throw Error("it has been closed");
    contents.classification->prepare();
    use(*contents.classification);
    warn_of(contents.name.c_str(), contents.classification->take_notes());
  });
}

}  // namespace

BandLegend::BandLegend(const MapLegend& legend)
    : palette(to_palette(legend)),
      category_names(to_category_names(legend, true)),
      table(to_table(legend)) {}

MapBand::MapBand(GDALDataset& dataset, MapContents& contents,
                 std::vector<GDALRasterBand*> overviews)
    : contents_(contents), overviews_(std::move(overviews)) {
  nRasterXSize = dataset.GetRasterXSize();
  nRasterYSize = dataset.GetRasterYSize();
  nBlockXSize = TiledRaster::kTile.width;
  nBlockYSize = TiledRaster::kTile.height;
  eDataType = to_gdal(contents.classification->id_type());
  sDescription = kClassBand;
}

double MapBand::GetNoDataValue(int* has_nodata) {
  if (has_nodata != nullptr) *has_nodata = TRUE;
  return 0;
}

BandLegend* MapBand::legend() {
  if (!contents_.legend) {
    with_map(contents_, [&](Classification& map) {
      contents_.legend = std::make_unique<BandLegend>(map.legend());
    });
  }
  return contents_.legend.get();
}

GDALColorTable* MapBand::GetColorTable() {
  BandLegend* own = legend();
  return own != nullptr ? &own->palette : nullptr;
}

char** MapBand::GetCategoryNames() {
  BandLegend* own = legend();
  return own != nullptr ? own->category_names.List() : nullptr;
}

GDALRasterAttributeTable* MapBand::GetDefaultRAT() {
  BandLegend* own = legend();
  return own != nullptr ? &own->table : nullptr;
}

GDALRasterBand* MapBand::GetOverview(int index) {
  return index >= 0 && index < GetOverviewCount() ? overviews_[static_cast<std::size_t>(index)]
                                                  : nullptr;
}

CPLErr MapBand::IReadBlock(int column, int row, void* pixels) {
  const Size block = TiledRaster::kTile;
  const Window part = overlap({column * block.width, row * block.height, block}, {0, 0, size()});
  const int bytes = GDALGetDataTypeSizeBytes(eDataType);
  auto* first = static_cast<std::byte*>(pixels);
  std::fill_n(first, block.pixels() * static_cast<std::size_t>(bytes), std::byte{0});
  return with_map(contents_, [&](Classification& map) {
    Sampling(map, size(), part).copy_to({first, eDataType, bytes, GSpacing{bytes} * block.width});
  });
}

CPLErr MapBand::IRasterIO(GDALRWFlag direction, int x, int y, int width, int height, void* pixels,
                          int buffer_width, int buffer_height, GDALDataType type,
                          GSpacing pixel_step, GSpacing row_step, GDALRasterIOExtraArg* extra) {
  const bool resamples = width != buffer_width || height != buffer_height;
  const CPLErr status = with_map(contents_, [&](Classification& map) {
    if (direction != GF_Read) throw Error("it is read-only");
    const Sampling sampling(map, size(), {x, y, {width, height}});
    if (resamples) {
      // GDAL resamples block by block, which would label on one thread.
      sampling.label_ahead();
    } else {
      sampling.copy_to({static_cast<std::byte*>(pixels), type, pixel_step, row_step});
    }
  });
  if (!resamples || status != CE_None) return status;
  return GDALRasterBand::IRasterIO(direction, x, y, width, height, pixels, buffer_width,
                                   buffer_height, type, pixel_step, row_step, extra);
}

}  // namespace geocluster::driver
