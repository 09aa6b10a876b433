#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/progress.hpp"
#include "geocluster/core/scaling.hpp"
#include "geocluster/plugin/gdal/errors.hpp"
#include "geocluster/plugin/gdal/sources.hpp"
#include "geocluster/plugin/input/fill.hpp"
#include "geocluster/plugin/input/raster_options.hpp"

namespace geocluster {

/// The stored values from `low` to `high`.
struct NodataRange {
  double low = 0;
  double high = 0;
};

struct FeatureBand {
  int number = 0;  ///< In the file, from 1.
  std::string description;
  BandUnits units;
  std::optional<NodataRange> nodata;
  bool complex = false;      ///< Its amplitude is the sample.
  bool signed_byte = false;  ///< GDAL 3.6 reads it as unsigned.
};

/// How a raster becomes samples. Bands, types, nodata, masks and fill are all settled here.
struct RasterLayout {
  std::string path;
  std::vector<std::string> open_options;
  Size size;
  Sources sources;
  std::size_t decoded_pixel_bytes = 0;  ///< What GDAL decodes to give one pixel's samples.
  bool holds_last_block = false;        ///< The driver keeps it decoded, apart from GDAL's cache.

  SampleType type = SampleType::kUInt8;
  std::vector<FeatureBand> bands;
  std::vector<int> masked_bands;  ///< Their GDAL masks apply.
  std::optional<int> alpha;
  FillRule fill;

  std::vector<int> band_numbers() const;
  std::vector<BandUnits> units() const;
  std::size_t sample_bytes() const { return bands.size() * size_of(type); }
};

RasterLayout describe_raster(const std::string& path, const RasterOptions& options, Notes& notes,
                             const Progress& progress = {});

}  // namespace geocluster
