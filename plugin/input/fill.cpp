#include "geocluster/plugin/input/fill.hpp"

#include <algorithm>
#include <regex>

#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster {
namespace {

/// Whether every raster behind `dataset` is named as a spectral band of Sentinel-2 or Landsat.
bool made_of_product_bands(GDALDataset& dataset) {
  static const std::regex kBandName(
      R"((.*_)?T\d\d[A-Z]{3}_\d{8}T\d{6}_B(0[1-9]|1[0-2]|8A)(_[126]0m)?\.(jp2|tiff?))"
      R"(|L[COTEM]0\d_L[12][A-Z]{2}_\d{6}_\d{8}_\d{8}_\d\d_(T1|T2|RT)_(S[RT]_)?B\d\d?\.tiff?)",
      std::regex::icase);
  static const std::regex kNoRaster(R"(.*\.(vrt|xml|txt|ovr|aux))", std::regex::icase);

  bool found = false;
  for (const std::filesystem::path& file : files_of(dataset)) {
    const std::string name = file.filename().string();
    if (std::regex_match(name, kNoRaster)) continue;
    if (!std::regex_match(name, kBandName)) return false;
    found = true;
  }
  return found;
}

}  // namespace

FillRule find_fill(GDALDataset& dataset) {
  const bool sentinel2 = has_driver(dataset, "SENTINEL2");
  FillRule rule;
  for (GDALRasterBand* band : dataset.GetBands()) {
    // That driver adds quality bands, in which zero is a value.
    if (sentinel2 && !metadata(*band, "BANDNAME").starts_with('B')) continue;
    // An alpha band that is a true mask rules fill out before this is asked.
    const int flags = band->GetMaskFlags();
    if (flags != GMF_ALL_VALID && (flags & GMF_ALPHA) == 0) return {};
    rule.bands.push_back(band->GetBand());
  }
  rule.any_band = sentinel2 || made_of_product_bands(dataset);

  const bool sixteen_bits = std::ranges::all_of(rule.bands, [&](int band) {
    const GDALDataType type = dataset.GetRasterBand(band)->GetRasterDataType();
    return type == GDT_UInt16 || type == GDT_Int16;
  });
  return rule.any_band || (sixteen_bits && rule.bands.size() >= 3) ? rule : FillRule{};
}

}  // namespace geocluster
