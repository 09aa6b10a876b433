#include "geocluster/plugin/regions/class_map.hpp"

#include <fmt/format.h>

#include <utility>

#include "geocluster/core/error.hpp"

namespace geocluster {

ClassMap open_map(const std::string& path, RasterOptions options, const std::string& band_option,
                  Notes& notes) {
  const bool is_chosen = !options.bands.empty();
  if (!is_chosen) options.bands = {"1"};
  ClassMap map{describe_rasters({path}, options, notes), {}, {}};
  const Layer& layer = map.layout.layers.front();
  const std::size_t bands = map.layout.input_bands - (layer.alpha ? 1 : 0);
  if (map.layout.bands.size() > 1 || (!is_chosen && bands > 1)) {
    throw Error(fmt::format("{} has {} bands, and a map is one band of classes; choose it with {}",
                            path, bands, band_option));
  }

  const GdalErrors ignored("");
  const Dataset dataset = open_raster(layer.raster.path, layer.raster.open_options);
  GDALRasterBand& band = *dataset->GetRasterBand(layer.bands.front().number);
  int has_nodata = FALSE;
  const double declared = band.GetNoDataValue(&has_nodata);
  const std::optional<double> own = has_nodata != FALSE ? std::optional(declared) : std::nullopt;
  const GDALDataType type = GDALGetNonComplexDataType(band.GetRasterDataType());
  map.format = {.type = layer.bands.front().signed_byte ? GDT_Int16 : type,
                .nodata = options.nodata_given ? options.nodata : own,
                .description = band.GetDescription()};
  map.legend = read_legend(band, map.format.nodata);
  return map;
}

ClassMap reopen_map(const RasterTarget& target, MapLegend legend) {
  Notes ignored;
  ClassMap map = open_map(target.file, {}, "", ignored);
  map.layout.name = target.name;
  map.legend = std::move(legend);
  map.is_counted = true;
  return map;
}

}  // namespace geocluster
