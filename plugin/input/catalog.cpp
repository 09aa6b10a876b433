#include "geocluster/plugin/input/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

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

bool marked_as_signed(GDALRasterBand& band) {
  // Asked for this item by name, GDAL 3.7 and later warn that it is obsolete.
  return CSLFindString(band.GetMetadata("IMAGE_STRUCTURE"), "PIXELTYPE=SIGNEDBYTE") >= 0;
}

/// The datasets that a band reads directly, as far as that is known.
const std::vector<std::string>& files_of(int band, const Sources& sources) {
  const auto own = sources.of_band.find(band);
  return own != sources.of_band.end() ? own->second : sources.rasters;
}

/// The band that all of `paths` are named for, or nothing.
std::string band_in_names(const std::vector<std::string>& paths) {
  std::string band;
  for (const std::string& path : paths) {
    const std::optional<BandFile> file = parse_band_file(path);
    if (!file || (!band.empty() && band != file->band)) return "";
    band = file->band;
  }
  return band;
}

/// netCDF's bands differ only in their place along a dimension, such as time.
std::string description_of(GDALRasterBand& band) {
  constexpr std::string_view kDimension = "NETCDF_DIM_";
  std::string text = band.GetDescription();
  if (!text.empty()) return text;
  text = metadata(band, "NETCDF_VARNAME");
  for (CSLConstList item = band.GetMetadata(); item != nullptr && *item != nullptr; ++item) {
    const std::string_view entry = *item;
    if (entry.starts_with(kDimension)) text.append(" ").append(entry.substr(kDimension.size()));
  }
  return text;
}

/// Fills in what the band is, from its metadata and the names of its files.
void identify(GDALRasterBand& band, const Sources& sources, bool in_stack, InputBand& facts) {
  GDALDataset& dataset = *band.GetDataset();
  const std::vector<std::string>& named = files_of(facts.number, sources);
  const bool sentinel2 = has_driver(dataset, "SENTINEL2");
  const bool alone = dataset.GetRasterCount() == 1;

  facts.description = description_of(band);
  const std::string from_file = band_in_names(named);
  // A file of several bands may be named for the last of them, as in scene_B2_B3_B4.tif.
  const bool has_own_files = alone || named != files_of(facts.number == 1 ? 2 : 1, sources);
  const bool file_tells = has_own_files || kind_of_band(from_file) != BandKind::kSpectral;
  for (const std::string_view name : {metadata(band, "BANDNAME"), metadata(band, "NETCDF_VARNAME"),
                                      std::string_view(file_tells ? from_file.c_str() : ""),
                                      std::string_view(facts.description)}) {
    if (facts.name.empty()) facts.name = name;
  }
  facts.kind = kind_of_band(facts.name);
  if (facts.name.empty() && alone && in_stack) {
    facts.name = CPLGetBasename(dataset.GetDescription());
  }

  const auto all_of_product = [](const std::vector<std::string>& paths) {
    return !paths.empty() && std::ranges::all_of(paths, is_product_band_file);
  };
  facts.of_product = sentinel2 ? facts.kind == BandKind::kSpectral
                               : all_of_product(named) || all_of_product(sources.rasters);
  const Sensor sensor = named.empty() ? Sensor::kUnknown : sensor_of_file(named.front());
  facts.key = band_key(facts.name);
  facts.role = role_of_band(facts.name, sentinel2 ? Sensor::kSentinel2 : sensor);
  const GDALColorInterp color = band.GetColorInterpretation();
  if (color >= GCI_RedBand && color <= GCI_BlueBand && facts.kind != BandKind::kSpectral) {
    facts.color = kColorRoles.at(static_cast<std::size_t>(color - GCI_RedBand));
  }
}

InputBand read_band(GDALRasterBand& band, const InputFile& file, const Sources& sources,
                    bool in_stack) {
  InputBand facts;
  facts.number = band.GetBand();
  identify(band, sources, in_stack, facts);
  facts.of_product =
      facts.of_product || (!file.product.empty() && facts.kind == BandKind::kSpectral);
  facts.on_request = file.on_request;
  facts.type = band.GetRasterDataType();
  facts.signed_byte = facts.type == GDT_Byte && marked_as_signed(band);
  facts.units = file.units.value_or(BandUnits{band.GetScale(), band.GetOffset()});
  facts.nodata = declared_nodata(band);
  facts.mask_flags = band.GetMaskFlags();
  const GDALColorInterp color = band.GetColorInterpretation();
  facts.marked_alpha = color == GCI_AlphaBand && band.GetDataset()->GetRasterCount() > 1;
  facts.paletted = color == GCI_PaletteIndex && band.GetColorTable() != nullptr;
  return facts;
}

void add_raster(const InputFile& file, const std::vector<std::string>& open_options, bool in_stack,
                Catalog& catalog, Notes& notes) {
  const Dataset dataset = open_raster(file.path, open_options, &notes);
  const ReadSettings settings;
  const GdalErrors errors("cannot read " + file.path, &notes);
  const std::size_t first_band_bytes = decoded_pixel_bytes(*dataset, 1);
  const InputRaster& raster = catalog.rasters.emplace_back(
      InputRaster{.path = file.path,
                  .open_options = open_options,
                  .grid = grid_of(*dataset),
                  .sources = find_sources(*dataset),
                  .first_band_bytes = first_band_bytes,
                  .further_band_bytes = decoded_pixel_bytes(*dataset, 2) - first_band_bytes,
                  .holds_last_block = has_driver(*dataset, "GTiff")});
  require_whole_files(raster.sources);
  catalog.files.insert(raster.sources.files.begin(), raster.sources.files.end());
  catalog.files.insert(file.product.begin(), file.product.end());
  for (GDALRasterBand* band : dataset->GetBands()) {
    catalog.bands.push_back(read_band(*band, file, raster.sources, in_stack));
    catalog.bands.back().raster = catalog.rasters.size() - 1;
  }
  // A mask that cannot be read would otherwise pass for no mask.
  errors.check();
}

}  // namespace

std::string Catalog::describe(const InputBand& band) const {
  return fmt::format("band {} of {}", band.number, rasters[band.raster].path);
}

Catalog read_catalog(const std::vector<InputFile>& files, const std::string& name,
                     const std::vector<std::string>& open_options, Notes& notes) {
  Catalog catalog;
  catalog.name = name;
  for (const InputFile& file : files) {
    add_raster(file, open_options, files.size() > 1, catalog, notes);
  }

  const auto has = [&](const auto& test) { return std::ranges::any_of(catalog.bands, test); };
  // Only Sentinel-2 has these bands.
  const bool sentinel2 = has([](const InputBand& band) {
    return band.key == "b8a" || (band.key == "b8" && band.role == "nir");
  });
  const bool spectral = has([](const InputBand& band) { return band.kind == BandKind::kSpectral; });
  for (InputBand& band : catalog.bands) {
    if (band.role.empty() && sentinel2) band.role = role_of_band(band.name, Sensor::kSentinel2);
    if (!band.role.empty() || (band.kind == BandKind::kByproduct && spectral)) {
      band.color = band.role;
    }
  }
  return catalog;
}

}  // namespace geocluster
