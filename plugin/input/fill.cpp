#include "geocluster/plugin/input/fill.hpp"

#include <algorithm>

namespace geocluster {
namespace {

using Bands = std::vector<const InputBand*>;

constexpr std::size_t kFewestImageBands = 3;

bool declares_missing(const InputBand* band) {
  // An alpha band that is a true mask rules fill out before this is asked.
  return band->mask_flags != GMF_ALL_VALID && (band->mask_flags & GMF_ALPHA) == 0;
}

bool has_16_bits(const InputBand* band) {
  return band->type == GDT_UInt16 || band->type == GDT_Int16;
}

/// Of each raster. Zero is a value in a quality band, and a band that is not read has no say.
std::vector<Bands> find_judges(const Catalog& catalog, const BandChoice& choice) {
  std::vector<Bands> judges(catalog.rasters.size());
  for (std::size_t b = 0; b < catalog.bands.size(); ++b) {
    const InputBand& band = catalog.bands[b];
    const bool unread = band.on_request && !std::ranges::contains(choice.features, b);
    if (!unread && (band.kind == BandKind::kOther || band.kind == BandKind::kSpectral)) {
      judges[band.raster].push_back(&band);
    }
  }
  for (const std::size_t alpha : choice.alphas) judges[catalog.bands[alpha].raster].clear();
  for (Bands& bands : judges) {
    if (std::ranges::any_of(bands, &InputBand::of_product)) {
      std::erase_if(bands, [](const InputBand* band) { return !band->of_product; });
    } else if (!std::ranges::all_of(bands, has_16_bits)) {
      bands.clear();
    }
    if (std::ranges::any_of(bands, declares_missing)) bands.clear();
  }
  return judges;
}

}  // namespace

std::vector<FillRule> find_fill(const Catalog& catalog, const BandChoice& choice, NodataRule rule) {
  std::vector<FillRule> rules(catalog.rasters.size());
  const auto enlist = [&](const Bands& bands, FillRule::Scope scope) {
    for (const InputBand* band : bands) {
      rules[band->raster].bands.push_back(band->number);
      rules[band->raster].scope = scope;
    }
  };

  // Rasters with too few bands to be an image make one together.
  Bands loose;
  for (const Bands& bands : find_judges(catalog, choice)) {
    const bool product = !bands.empty() && bands.front()->of_product;
    if (product && rule == NodataRule::kAny) {
      enlist(bands, FillRule::Scope::kAnyBand);
    } else if (bands.size() >= kFewestImageBands) {
      enlist(bands, FillRule::Scope::kAllBands);
    } else {
      loose.insert(loose.end(), bands.begin(), bands.end());
    }
  }
  // A signed band among unsigned ones is something else, such as elevation.
  const auto unsigned_bands = std::ranges::count(loose, GDT_UInt16, &InputBand::type);
  if (std::cmp_greater_equal(unsigned_bands, kFewestImageBands)) {
    std::erase_if(loose, [](const InputBand* band) { return band->type != GDT_UInt16; });
  }
  if (loose.size() >= kFewestImageBands || std::ranges::any_of(loose, &InputBand::of_product)) {
    enlist(loose, FillRule::Scope::kWholeStack);
  }
  return rules;
}

}  // namespace geocluster
