#include "geocluster/plugin/input/layer.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace geocluster {
namespace {

std::optional<NodataRange> nodata_range(std::optional<double> nodata, GDALDataType type) {
  if (!nodata || !std::isfinite(*nodata)) return std::nullopt;
  double value = *nodata;
  // The ends of the floating-point ranges are written with any number of digits, such as -3.4e38.
  for (const double end : {double{FLT_MAX}, DBL_MAX}) {
    if (std::abs(std::abs(value) / end - 1) < 0.001) {
      const double near = std::copysign(0.999 * end, value);
      const double far = std::copysign(1.001 * end, value);
      return NodataRange{std::min(near, far), std::max(near, far)};
    }
  }
  if (GDALGetNonComplexDataType(type) == GDT_Float32) {
    value = GDALAdjustValueToDataType(GDT_Float32, value, nullptr, nullptr);
  }
  return NodataRange{value, value};
}

}  // namespace

LayerBand layer_band(const InputBand& band, std::optional<double> nodata) {
  return {.number = band.number,
          .nodata = nodata_range(nodata, band.type),
          .complex = GDALDataTypeIsComplex(band.type) != FALSE,
          .signed_byte = band.signed_byte};
}

void Layer::heed_mask_of(const InputBand& band, bool with_whole_pixel_nodata) {
  const int flags = band.mask_flags;
  const bool shared = flags == GMF_PER_DATASET ||
                      (flags == (GMF_PER_DATASET | GMF_NODATA) && with_whole_pixel_nodata);
  if (flags == 0 || (shared && masked_bands.empty())) masked_bands.push_back(band.number);
}

std::size_t Layer::decoded_pixel_bytes() const {
  const std::size_t count =
      std::max<std::size_t>({bands.size(), fill.bands.size(), 1}) + (alpha ? 1 : 0);
  return raster.sources.shrink *
         (raster.first_band_bytes + (count - 1) * raster.further_band_bytes);
}

}  // namespace geocluster
