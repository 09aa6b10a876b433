#include "geocluster/plugin/input/raster_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/overlap.hpp"
#include "geocluster/plugin/input/screens.hpp"
#include "geocluster/plugin/input/windows.hpp"

namespace geocluster {
namespace {

std::vector<FeatureBand> describe_features(const Catalog& catalog, const BandChoice& choice) {
  std::vector<FeatureBand> features;
  for (const std::size_t b : choice.features) {
    const InputBand& band = catalog.bands[b];
    if (!std::isnormal(band.units.scale) || !std::isfinite(band.units.offset)) {
      throw Error(
          fmt::format("{} declares scale {} and offset {}; correct them with "
                      "gdal_translate -a_scale and -a_offset",
                      catalog.describe(band), band.units.scale, band.units.offset));
    }
    features.push_back({{static_cast<int>(b + 1), band.name, band.role, band.units},
                        catalog.rasters[band.raster].path,
                        band.description,
                        choice.weights[features.size()]});
  }
  return features;
}

SampleType narrowest_type(const Catalog& catalog, const BandChoice& choice) {
  using enum SampleType;
  for (const SampleType candidate : {kUInt8, kUInt16, kInt16, kFloat32}) {
    const auto fits = [&](std::size_t b) {
      const InputBand& band = catalog.bands[b];
      if (GDALDataTypeIsComplex(band.type) != FALSE && candidate != kFloat32) return false;
      const GDALDataType values =
          band.signed_byte ? GDT_Int16 : GDALGetNonComplexDataType(band.type);
      return GDALDataTypeIsConversionLossy(values, to_gdal(candidate)) == FALSE;
    };
    if (std::ranges::all_of(choice.features, fits)) return candidate;
  }
  return kFloat64;
}

std::optional<TrueColor> find_true_color(const Catalog& catalog, const BandChoice& choice,
                                         const std::vector<std::string>& given) {
  const std::vector<std::size_t> named = find_bands(catalog, given, "--rgb");
  TrueColor color{.ready_to_show = true};
  if (!given.empty() && named.size() != color.bands.size()) {
    throw UsageError("--rgb takes three bands: for red, green and blue");
  }
  for (std::size_t channel = 0; channel < color.bands.size(); ++channel) {
    const auto feature = std::ranges::find_if(choice.features, [&](std::size_t b) {
      return given.empty() ? catalog.bands[b].color == kColorRoles.at(channel)
                           : b == named[channel];
    });
    if (feature == choice.features.end()) {
      if (given.empty()) return std::nullopt;
      throw Error(fmt::format("--rgb: band {} is not among those classified", named[channel] + 1));
    }
    const InputBand& band = catalog.bands[*feature];
    color.bands.at(channel) = static_cast<std::size_t>(feature - choice.features.begin());
    color.ready_to_show = color.ready_to_show && band.type == GDT_Byte && band.units.scale == 1 &&
                          band.color == kColorRoles.at(channel) && band.kind != BandKind::kSpectral;
  }
  return color;
}

/// One for each run of features from the same raster, and for each raster that only judges fill.
std::vector<Layer> image_layers(const Catalog& catalog, const BandChoice& choice,
                                const RasterOptions& options) {
  std::vector<FillRule> fill(catalog.rasters.size());
  if (!options.nodata_given) fill = find_fill(catalog, choice, options.nodata_rule);
  std::vector<Layer> layers;
  const auto begin_layer = [&](std::size_t raster) -> Layer& {
    Layer& layer = layers.emplace_back();
    layer.raster = catalog.rasters[raster];
    layer.fill = std::exchange(fill[raster], {});
    return layer;
  };

  for (std::size_t f = 0; f < choice.features.size(); ++f) {
    const InputBand& band = catalog.bands[choice.features[f]];
    if (f == 0 || catalog.bands[choice.features[f - 1]].raster != band.raster) {
      begin_layer(band.raster).first_feature = f;
    }
    Layer& layer = layers.back();
    layer.bands.push_back(layer_band(band, options.nodata_given ? options.nodata : band.nodata));
    layer.heed_mask_of(band, !options.nodata_given);
    for (const std::size_t alpha : choice.alphas) {
      if (catalog.bands[alpha].raster == band.raster) layer.alpha = catalog.bands[alpha].number;
    }
  }
  for (std::size_t raster = 0; raster < fill.size(); ++raster) {
    // An image of which no band is chosen has no say in the others.
    if (!fill[raster].bands.empty() && fill[raster].scope != FillRule::Scope::kAllBands) {
      begin_layer(raster);
    }
  }
  return layers;
}

MapGrid find_grid(RasterLayout& layout, const GridOptions& options, Notes& notes) {
  std::vector<const InputRaster*> rasters;
  if (!options.like.empty()) {
    const Catalog like =
        read_catalog(list_input_files({options.like}, {}, notes), options.like, {}, notes);
    layout.files.insert(like.files.begin(), like.files.end());
    for (const InputBand& band : like.bands) {
      if (!band.on_request && band.number == 1) rasters.push_back(&like.rasters[band.raster]);
    }
    if (rasters.empty()) rasters.push_back(&like.rasters.front());
    return choose_grid(rasters, options);
  }
  for (const Layer& layer : layout.layers) {
    if (!layer.bands.empty()) rasters.push_back(&layer.raster);
  }
  return choose_grid(rasters, options);
}

void note_values(const RasterLayout& layout, const RasterOptions& options, Notes& notes) {
  const auto has_complex = [](const Layer& layer) {
    return std::ranges::any_of(layer.bands, &LayerBand::complex);
  };
  if (std::ranges::any_of(layout.layers, has_complex)) {
    notes.emplace_back("complex samples are classified by their amplitude");
  }
  if (!options.nodata) return;
  const GDALDataType type = to_gdal(layout.type);
  int clamped = FALSE;
  int rounded = FALSE;
  GDALAdjustValueToDataType(type, *options.nodata, &clamped, &rounded);
  if (GDALDataTypeIsInteger(type) != FALSE && (clamped != FALSE || rounded != FALSE)) {
    notes.push_back(fmt::format("--nodata {} matches no pixel, since the stored values are {}",
                                *options.nodata, GDALGetDataTypeName(type)));
  }
}

}  // namespace

std::vector<BandUnits> RasterLayout::units() const {
  std::vector<BandUnits> all(bands.size());
  std::ranges::transform(bands, all.begin(), &FeatureBand::units);
  return all;
}

bool RasterLayout::has_fill(FillRule::Scope scope) const {
  return std::ranges::any_of(layers, [scope](const Layer& layer) {
    return !layer.fill.bands.empty() && layer.fill.scope == scope;
  });
}

std::size_t RasterLayout::decoded_pixel_bytes() const {
  double bytes = 0;
  for (const Layer& layer : layers) {
    const Point step = layer.placement.step();
    bytes += step.x * step.y * static_cast<double>(layer.decoded_pixel_bytes());
  }
  return static_cast<std::size_t>(std::ceil(bytes));
}

RasterLayout describe_rasters(const std::vector<std::string>& inputs, const RasterOptions& options,
                              Notes& notes, const Model* model, const Progress& progress) {
  RasterLayout layout;
  layout.name = inputs.size() == 1
                    ? inputs.front()
                    : fmt::format("the stack from {} to {}", inputs.front(), inputs.back());
  const Catalog catalog = read_catalog(list_input_files(inputs, options.subdatasets, notes),
                                       layout.name, options.open_options, notes);
  const BandChoice choice = choose_bands(catalog, options, model, notes, progress);
  layout.files = catalog.files;
  layout.type = narrowest_type(catalog, choice);
  layout.input_bands = catalog.bands.size();
  layout.bands = describe_features(catalog, choice);
  layout.nodata_rule = options.nodata_rule;
  layout.true_color = find_true_color(catalog, choice, options.rgb);

  layout.layers = image_layers(catalog, choice, options);
  layout.grid = options.map_grid ? *options.map_grid : find_grid(layout, options.grid, notes);
  if (options.mask_clouds) {
    std::ranges::move(cloud_layers(catalog), std::back_inserter(layout.layers));
  }
  if (!options.mask.empty()) {
    const Layer& mask = layout.layers.emplace_back(mask_layer(options, layout.grid.whole, notes));
    layout.files.insert(mask.raster.sources.files.begin(), mask.raster.sources.files.end());
  } else if (!options.mask_layer.empty()) {
    throw UsageError("--mask-layer needs --mask");
  }
  place_layers(layout, notes);
  plan_windows(layout);
  note_values(layout, options, notes);
  return layout;
}

}  // namespace geocluster
