#pragma once

#include <gdal_priv.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geocluster/core/samples.hpp"
#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {

using Dataset = GDALDatasetUniquePtr;
using GeoTransform = std::array<double, 6>;

/// Settings that hold on this thread while a raster is opened or read.
class ReadSettings {
 public:
  ReadSettings() { ++depth(); }
  ReadSettings(const ReadSettings&) = delete;
  ReadSettings& operator=(const ReadSettings&) = delete;
  ~ReadSettings() { --depth(); }

  /// Whether they hold on this thread. The program, the driver and the library each count their
  /// own.
  static bool hold() { return depth() > 0; }

 private:
  static int& depth();

  // Each thread has its own handle. GDAL's own decoding threads corrupt memory before 3.7.3.
  CPLConfigOptionSetter threads_{"GDAL_NUM_THREADS", "1", false};
  // Or a truncated JPEG would read as grey.
  CPLConfigOptionSetter jpeg_{"GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE", true};
};

/// Limits what GDAL keeps, for a while.
class CacheLimit {
 public:
  /// `bytes` is for its block cache. `open_sources`, unless 0, is the most files that virtual
  /// rasters keep open; GDAL heeds it only if no virtual raster is open yet.
  explicit CacheLimit(std::size_t bytes, std::size_t open_sources = 0);
  CacheLimit(const CacheLimit&) = delete;
  CacheLimit& operator=(const CacheLimit&) = delete;
  ~CacheLimit();

 private:
  GIntBig bytes_before_ = GDALGetCacheMax64();
  bool limits_sources_;
};

/// Opens a raster for reading by one thread. Throws unless it has bands.
Dataset open_raster(const std::string& path, const std::vector<std::string>& open_options = {},
                    Notes* notes = nullptr);

/// By the names that open them.
std::vector<std::string> subdatasets_of(GDALDataset& dataset);

/// What GDAL decodes to give `bands_wanted` values of one pixel.
std::size_t decoded_pixel_bytes(GDALDataset& dataset, std::size_t bands_wanted);

std::optional<GeoTransform> geotransform_of(GDALDataset& dataset);

/// The first that `suits` and knows the extension of `file`, or null.
GDALDriver* driver_for_extension(const std::string& file, bool (*suits)(GDALDriver&));

bool has_driver(GDALDataset& dataset, std::string_view name);

/// The empty string if there is no such item.
std::string_view metadata(GDALMajorObject& object, const char* name, const char* domain = "");

CPLStringList to_gdal(const std::vector<std::string>& strings);
GDALDataType to_gdal(SampleType type);

}  // namespace geocluster
