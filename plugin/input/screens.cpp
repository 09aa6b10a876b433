#include "geocluster/plugin/input/screens.hpp"

#include <fmt/format.h>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

std::optional<Screen::Kind> cloud_screen(const InputBand& band) {
  if (band.key == "scl") return Screen::Kind::kSceneClasses;
  return band.key == "qa_pixel" ? std::optional(Screen::Kind::kQualityBits) : std::nullopt;
}

Layer raster_mask(const std::string& path, Notes& notes) {
  const Catalog catalog = read_catalog({{path}}, path, {}, notes);
  const InputBand& band = catalog.bands.front();
  if (cloud_screen(band)) {
    throw Error(
        fmt::format("--mask {}: a mask keeps every pixel that is not 0, but these are "
                    "quality codes; give the file as an input, with --mask-clouds",
                    path));
  }
  Layer layer;
  layer.raster = catalog.rasters.front();
  layer.screen = {Screen::Kind::kMask, layer_band(band, band.nodata)};
  layer.heed_mask_of(band, true);
  if ((band.mask_flags & GMF_ALPHA) != 0) layer.masked_bands = {band.number};
  return layer;
}

}  // namespace

Layer mask_layer(const RasterOptions& options, const Grid& grid, Notes& notes) {
  const GdalErrors errors("cannot open the mask " + options.mask);
  const unsigned kinds = GDAL_OF_VECTOR | (options.mask_layer.empty() ? GDAL_OF_RASTER : 0);
  const bool zipped =
      lower_case(options.mask).ends_with(".zip") && !options.mask.starts_with("/vsizip/");
  const std::string path = (zipped ? "/vsizip/" : "") + options.mask;
  const Dataset dataset(GDALDataset::Open(path.c_str(), kinds | GDAL_OF_VERBOSE_ERROR));
  if (!dataset) errors.check(false);
  if (dataset->GetRasterCount() > 0 || dataset->GetLayerCount() == 0) {
    return raster_mask(path, notes);
  }
  Layer layer;
  layer.area = std::make_shared<AreaMask>(*dataset, options.mask_layer, grid, notes);
  layer.raster.path = options.mask;
  layer.raster.grid = grid;
  layer.raster.first_band_bytes = 1;
  // Drawing visits every edge for every row, however short, so the rows are drawn whole.
  layer.raster.sources.block = {grid.size.width, 1};
  const CPLStringList files(dataset->GetFileList());
  layer.raster.sources.files.insert(files.List(), files.List() + files.size());
  layer.raster.sources.files.insert(options.mask);
  return layer;
}

std::vector<Layer> cloud_layers(const Catalog& catalog) {
  std::vector<Layer> layers;
  for (const InputBand& band : catalog.bands) {
    const std::optional<Screen::Kind> kind = cloud_screen(band);
    if (!kind) continue;
    Layer& layer = layers.emplace_back();
    layer.raster = catalog.rasters[band.raster];
    layer.screen = {*kind, layer_band(band, std::nullopt)};
  }
  if (layers.empty()) {
    throw Error(
        fmt::format("--mask-clouds: {} has no SCL or QA_PIXEL band; add that file to the "
                    "inputs (Sentinel-2 has it in Level-2A only), or use --mask",
                    catalog.name));
  }
  return layers;
}

}  // namespace geocluster
