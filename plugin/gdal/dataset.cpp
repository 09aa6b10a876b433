#include "geocluster/plugin/gdal/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr const char* kPoolSize = "GDAL_MAX_DATASET_POOL_SIZE";

void require_bands(GDALDataset& dataset, const std::string& path) {
  if (dataset.GetRasterCount() > 0) return;
  const std::vector<std::string> names = subdatasets_of(dataset);
  if (names.empty()) throw Error(fmt::format("{} has no raster bands", path));
  throw Error(
      fmt::format("{} holds subdatasets, not bands; name some with --subdataset, or give these as "
                  "inputs:\n  '{}'",
                  path, fmt::join(names, "'\n  '")));
}

}  // namespace

int& ReadSettings::depth() {
  thread_local int own = 0;
  return own;
}

CacheLimit::CacheLimit(std::size_t bytes, std::size_t open_sources)
    : limits_sources_(open_sources > 0 && CPLGetConfigOption(kPoolSize, nullptr) == nullptr) {
  GDALSetCacheMax64(static_cast<GIntBig>(bytes));
  if (limits_sources_) CPLSetConfigOption(kPoolSize, std::to_string(open_sources).c_str());
}

CacheLimit::~CacheLimit() {
  GDALSetCacheMax64(bytes_before_);
  if (limits_sources_) CPLSetConfigOption(kPoolSize, nullptr);
}

Dataset open_raster(const std::string& path, const std::vector<std::string>& open_options,
                    Notes* notes) {
  const ReadSettings settings;
  const GdalErrors errors("cannot open " + path, notes);
  CPLStringList options = to_gdal(open_options);
  options.SetNameValue("NUM_THREADS", nullptr);
  Dataset dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr,
                                    options.List()));
  if (!dataset) errors.check(false);
  require_bands(*dataset, path);
  return dataset;
}

std::vector<std::string> subdatasets_of(GDALDataset& dataset) {
  const CSLConstList items = dataset.GetMetadata("SUBDATASETS");
  std::vector<std::string> names;
  while (const char* name = CSLFetchNameValue(
             items, fmt::format("SUBDATASET_{}_NAME", names.size() + 1).c_str())) {
    names.emplace_back(name);
  }
  return names;
}

std::size_t decoded_pixel_bytes(GDALDataset& dataset, std::size_t bands_wanted) {
  const bool interleaved = metadata(dataset, "INTERLEAVE", "IMAGE_STRUCTURE") == "PIXEL";
  int widest = 0;
  for (GDALRasterBand* band : dataset.GetBands()) {
    widest = std::max(widest, GDALGetDataTypeSizeBytes(band->GetRasterDataType()));
  }
  return static_cast<std::size_t>(widest) *
         (interleaved ? static_cast<std::size_t>(dataset.GetRasterCount()) : bands_wanted);
}

std::optional<GeoTransform> geotransform_of(GDALDataset& dataset) {
  GeoTransform transform{};
  if (dataset.GetGeoTransform(transform.data()) != CE_None) return std::nullopt;
  return transform;
}

GDALDriver* driver_for_extension(const std::string& file, bool (*suits)(GDALDriver&)) {
  const std::string extension = CPLGetExtension(file.c_str());
  GDALDriverManager& manager = *GetGDALDriverManager();
  for (int i = 0; i < manager.GetDriverCount(); ++i) {
    GDALDriver& driver = *manager.GetDriver(i);
    const std::string known(metadata(driver, GDAL_DMD_EXTENSIONS));
    if (suits(driver) &&
        CPLStringList(CSLTokenizeString(known.c_str())).FindString(extension.c_str()) >= 0) {
      return &driver;
    }
  }
  return nullptr;
}

bool has_driver(GDALDataset& dataset, std::string_view name) {
  return dataset.GetDriver() != nullptr && dataset.GetDriver()->GetDescription() == name;
}

std::string_view metadata(GDALMajorObject& object, const char* name, const char* domain) {
  const char* value = object.GetMetadataItem(name, domain);
  return value != nullptr ? value : "";
}

CPLStringList to_gdal(const std::vector<std::string>& strings) {
  CPLStringList list;
  for (const std::string& text : strings) list.AddString(text.c_str());
  return list;
}

GDALDataType to_gdal(SampleType type) {
  constexpr std::array kTypes{GDT_Byte, GDT_Int16, GDT_UInt16, GDT_Float32, GDT_Float64};
  return kTypes.at(static_cast<std::size_t>(type));
}

}  // namespace geocluster
