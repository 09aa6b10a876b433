#include "geocluster/plugin/input/fill.hpp"

#include <algorithm>
#include <regex>

#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster {
namespace {

/// Whether there are `names`, and each is that of a spectral band of Sentinel-2 or Landsat.
bool are_product_bands(const std::vector<std::string>& names) {
  static const std::regex kBandName(
      R"((.*_)?T\d\d[A-Z]{3}_\d{8}T\d{6}_B(0[1-9]|1[0-2]|8A)(_[126]0m)?\.(jp2|tiff?))"
      R"(|L[COTEM]0\d_L[12][A-Z]{2}_\d{6}_\d{8}_\d{8}_\d\d_(T1|T2|RT)_(S[RT]_)?B\d\d?\.tiff?)",
      std::regex::icase);
  return !names.empty() && std::ranges::all_of(names, [](const std::string& name) {
    return std::regex_match(CPLGetFilename(name.c_str()), kBandName);
  });
}

/// Leaves out the quality bands and other layers stacked with them, in which zero is a value.
std::vector<int> find_product_bands(GDALDataset& dataset, const Sources& sources) {
  const bool all = are_product_bands(sources.rasters);
  const bool sentinel2 = has_driver(dataset, "SENTINEL2");
  std::vector<int> numbers;
  for (GDALRasterBand* band : dataset.GetBands()) {
    const auto own = sources.of_band.find(band->GetBand());
    const bool named = all || (own != sources.of_band.end() && are_product_bands(own->second));
    if (sentinel2 ? metadata(*band, "BANDNAME").starts_with('B') : named) {
      numbers.push_back(band->GetBand());
    }
  }
  return numbers;
}

/// Every band, if there are three or more and all have 16 bits.
std::vector<int> find_image_bands(GDALDataset& dataset) {
  std::vector<int> numbers;
  for (GDALRasterBand* band : dataset.GetBands()) {
    const GDALDataType type = band->GetRasterDataType();
    if (type != GDT_UInt16 && type != GDT_Int16) return {};
    numbers.push_back(band->GetBand());
  }
  return numbers.size() >= 3 ? numbers : std::vector<int>();
}

}  // namespace

FillRule find_fill(GDALDataset& dataset, const Sources& sources) {
  FillRule rule{.bands = find_product_bands(dataset, sources), .any_band = true};
  if (rule.bands.empty()) rule = {.bands = find_image_bands(dataset), .any_band = false};
  const bool declares_missing = std::ranges::any_of(rule.bands, [&](int band) {
    // An alpha band that is a true mask rules fill out before this is asked.
    const int flags = dataset.GetRasterBand(band)->GetMaskFlags();
    return flags != GMF_ALL_VALID && (flags & GMF_ALPHA) == 0;
  });
  return declares_missing ? FillRule{} : rule;
}

}  // namespace geocluster
