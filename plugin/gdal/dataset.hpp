#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "geocluster/core/samples.hpp"
#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {

using Dataset = GDALDatasetUniquePtr;

/// Settings that hold on this thread while a raster is opened or read.
class ReadSettings {
 private:
  // Each thread has its own handle. GDAL's own decoding threads corrupt memory before 3.7.3.
  CPLConfigOptionSetter threads_{"GDAL_NUM_THREADS", "1", false};
  // Or a truncated JPEG would read as grey.
  CPLConfigOptionSetter jpeg_{"GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE", true};
};

/// Sets the size of GDAL's block cache for a while.
class CacheLimit {
 public:
  explicit CacheLimit(std::size_t bytes) { GDALSetCacheMax64(static_cast<GIntBig>(bytes)); }
  CacheLimit(const CacheLimit&) = delete;
  CacheLimit& operator=(const CacheLimit&) = delete;
  ~CacheLimit() { GDALSetCacheMax64(before_); }

 private:
  GIntBig before_ = GDALGetCacheMax64();
};

/// Opens a raster for reading by one thread. Throws unless it has bands.
Dataset open_raster(const std::string& path, const std::vector<std::string>& open_options = {},
                    Notes* notes = nullptr);

/// Every file that `dataset` reads, through any depth of virtual rasters.
std::vector<std::filesystem::path> files_of(GDALDataset& dataset);

std::vector<std::string> subdatasets_of(GDALDataset& dataset);

bool has_driver(GDALDataset& dataset, std::string_view name);

/// The empty string if there is no such item.
std::string_view metadata(GDALMajorObject& object, const char* name, const char* domain = "");

CPLStringList to_gdal(const std::vector<std::string>& strings);
GDALDataType to_gdal(SampleType type);

}  // namespace geocluster
