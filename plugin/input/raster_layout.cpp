#include "geocluster/plugin/input/raster_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/input/alpha.hpp"
#include "geocluster/plugin/input/truncation.hpp"

namespace geocluster {
namespace {

std::optional<double> declared_nodata(GDALRasterBand& band) {
  int declared = FALSE;
  double value = 0;
  if (band.GetRasterDataType() == GDT_Int64) {
    value = static_cast<double>(band.GetNoDataValueAsInt64(&declared));
  } else if (band.GetRasterDataType() == GDT_UInt64) {
    value = static_cast<double>(band.GetNoDataValueAsUInt64(&declared));
  } else {
    value = band.GetNoDataValue(&declared);
  }
  return declared == FALSE ? std::nullopt : std::optional(value);
}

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

bool marked_as_signed(GDALRasterBand& band) {
  // Asked for this item by name, GDAL 3.7 and later warn that it is obsolete.
  return CSLFindString(band.GetMetadata("IMAGE_STRUCTURE"), "PIXELTYPE=SIGNEDBYTE") >= 0;
}

FeatureBand describe_band(GDALRasterBand& band, const std::string& path,
                          const RasterOptions& options) {
  const GDALDataType type = band.GetRasterDataType();
  FeatureBand feature{
      .number = band.GetBand(),
      .description = band.GetDescription(),
      .units = {band.GetScale(), band.GetOffset()},
      .nodata = nodata_range(options.nodata_given ? options.nodata : declared_nodata(band), type),
      .complex = GDALDataTypeIsComplex(type) != FALSE,
      .signed_byte = type == GDT_Byte && marked_as_signed(band)};
  if (!std::isnormal(feature.units.scale) || !std::isfinite(feature.units.offset)) {
    throw Error(
        fmt::format("band {} of {} declares scale {} and offset {}; correct them with "
                    "gdal_translate -a_scale and -a_offset",
                    feature.number, path, feature.units.scale, feature.units.offset));
  }
  if (band.GetColorInterpretation() == GCI_PaletteIndex && band.GetColorTable() != nullptr &&
      options.bands.empty()) {
    throw Error(
        fmt::format("band {0} of {1} holds palette indices, which may not be measurements; "
                    "pass -b {0} to cluster them as numbers, or cluster their colours after "
                    "gdal_translate -expand rgb",
                    feature.number, path));
  }
  return feature;
}

SampleType narrowest_type(GDALDataset& dataset, const std::vector<FeatureBand>& bands) {
  using enum SampleType;
  for (const SampleType candidate : {kUInt8, kUInt16, kInt16, kFloat32}) {
    const auto fits = [&](const FeatureBand& band) {
      if (band.complex && candidate != kFloat32) return false;
      const GDALDataType type = dataset.GetRasterBand(band.number)->GetRasterDataType();
      const GDALDataType values = band.signed_byte ? GDT_Int16 : GDALGetNonComplexDataType(type);
      return GDALDataTypeIsConversionLossy(values, to_gdal(candidate)) == FALSE;
    };
    if (std::ranges::all_of(bands, fits)) return candidate;
  }
  return kFloat64;
}

std::optional<int> find_alpha(GDALDataset& dataset, Size block, const RasterOptions& options,
                              Notes& notes, const Progress& progress) {
  if (dataset.GetRasterCount() == 1) return std::nullopt;
  for (GDALRasterBand* band : dataset.GetBands()) {
    const int number = band->GetBand();
    const bool chosen = std::ranges::count(options.bands, number) > 0;
    if (band->GetColorInterpretation() != GCI_AlphaBand || chosen) continue;
    if (!alpha_holds_data(*band, block, progress)) return number;
    notes.push_back(fmt::format(
        "band {} is marked as alpha, but its values are measurements; it is data, not a mask",
        number));
  }
  return std::nullopt;
}

std::vector<int> choose_bands(int available, const RasterLayout& layout,
                              const RasterOptions& options) {
  std::vector<int> chosen = options.bands;
  for (int band = 1; options.bands.empty() && band <= available; ++band) {
    if (band != layout.alpha) chosen.push_back(band);
  }
  if (const int last = std::ranges::max(chosen); last > available) {
    throw Error(fmt::format("-b {}: {} has only {} band(s)", last, layout.path, available));
  }
  if (chosen.size() > kMaxBands) {
    throw Error(fmt::format("{} has {} bands, and the limit is {}; choose some with -b",
                            layout.path, chosen.size(), kMaxBands));
  }
  return chosen;
}

/// Bands whose masks say more than their nodata values and the alpha band do.
std::vector<int> find_masks(GDALDataset& dataset, const std::vector<int>& chosen,
                            const RasterOptions& options) {
  std::vector<int> masked;
  for (const int band : chosen) {
    const int flags = dataset.GetRasterBand(band)->GetMaskFlags();
    const bool whole_pixel_nodata = flags == (GMF_PER_DATASET | GMF_NODATA);
    if (flags == GMF_PER_DATASET || (whole_pixel_nodata && !options.nodata_given)) return {band};
    if (flags == 0) masked.push_back(band);
  }
  return masked;
}

void note_unmatchable_nodata(const RasterOptions& options, SampleType type, Notes& notes) {
  if (!options.nodata) return;
  int clamped = FALSE;
  int rounded = FALSE;
  GDALAdjustValueToDataType(to_gdal(type), *options.nodata, &clamped, &rounded);
  if (GDALDataTypeIsInteger(to_gdal(type)) != FALSE && (clamped != FALSE || rounded != FALSE)) {
    notes.push_back(fmt::format("--nodata {} matches no pixel, since the stored values are {}",
                                *options.nodata, GDALGetDataTypeName(to_gdal(type))));
  }
}

}  // namespace

std::vector<int> RasterLayout::band_numbers() const {
  std::vector<int> numbers(bands.size());
  std::ranges::transform(bands, numbers.begin(), &FeatureBand::number);
  return numbers;
}

std::vector<BandUnits> RasterLayout::units() const {
  std::vector<BandUnits> all(bands.size());
  std::ranges::transform(bands, all.begin(), &FeatureBand::units);
  return all;
}

RasterLayout describe_raster(const std::string& path, const RasterOptions& options, Notes& notes,
                             const Progress& progress) {
  const Dataset handle = open_raster(path, options.open_options, &notes);
  GDALDataset& dataset = *handle;
  const ReadSettings settings;
  const GdalErrors errors("cannot read " + path, &notes);
  RasterLayout layout;
  layout.path = path;
  layout.open_options = options.open_options;
  layout.size = size_of(dataset);
  layout.sources = find_sources(dataset);
  require_whole_files(layout.sources);
  layout.alpha = find_alpha(dataset, layout.sources.block, options, notes, progress);

  const std::vector<int> chosen = choose_bands(dataset.GetRasterCount(), layout, options);
  for (const int band : chosen) {
    layout.bands.push_back(describe_band(*dataset.GetRasterBand(band), path, options));
  }
  if (std::ranges::any_of(layout.bands, &FeatureBand::complex)) {
    notes.emplace_back("complex samples are classified by their amplitude");
  }
  layout.type = narrowest_type(dataset, layout.bands);
  note_unmatchable_nodata(options, layout.type, notes);
  layout.masked_bands = find_masks(dataset, chosen, options);
  if (!options.nodata_given && !layout.alpha) layout.fill = find_fill(dataset, layout.sources);
  layout.decoded_pixel_bytes =
      layout.sources.shrink *
      decoded_pixel_bytes(
          dataset, std::max(chosen.size(), layout.fill.bands.size()) + (layout.alpha ? 1 : 0));
  layout.holds_last_block = has_driver(dataset, "GTiff");
  // A mask that cannot be read would otherwise pass for no mask.
  errors.check();
  return layout;
}

}  // namespace geocluster
