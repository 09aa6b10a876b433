#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "geocluster/plugin/gdal/grid.hpp"
#include "geocluster/plugin/gdal/sources.hpp"
#include "geocluster/plugin/input/band_names.hpp"
#include "geocluster/plugin/input/input_files.hpp"

namespace geocluster {

/// What one band declares.
struct InputBand {
  std::size_t raster = 0;  ///< Its position in the catalog.
  int number = 0;          ///< In that raster, from 1.
  std::string name;
  std::string key;    ///< See band_key().
  std::string role;   ///< See role_of_band().
  std::string color;  ///< Its role, or else the colour that the file marks it as, often unasked.
  std::string description;
  BandKind kind = BandKind::kOther;
  bool of_product = false;  ///< A spectral band of Sentinel-2 or Landsat.
  bool on_request = false;

  GDALDataType type = GDT_Unknown;
  bool signed_byte = false;  ///< GDAL 3.6 reads it as unsigned.
  BandUnits units;
  std::optional<double> nodata;
  int mask_flags = 0;
  bool marked_alpha = false;
  bool paletted = false;
};

struct InputRaster {
  std::string path;
  std::vector<std::string> open_options;
  Grid grid;
  Sources sources;
  /// What GDAL decodes to give one band of one pixel, and for each further band.
  std::size_t first_band_bytes = 0;
  std::size_t further_band_bytes = 0;
  bool holds_last_block = false;  ///< The driver keeps it decoded, apart from GDAL's cache.
};

/// Every band of the inputs, in the order in which -b counts them.
struct Catalog {
  std::string name;  ///< Of them all, for messages.
  std::vector<InputRaster> rasters;
  std::vector<InputBand> bands;
  std::set<std::filesystem::path> files;  ///< All that they are read from.

  /// Such as "band 2 of a.tif".
  std::string describe(const InputBand& band) const;
};

/// Opens one file at a time. Throws if one is missing or damaged.
Catalog read_catalog(const std::vector<InputFile>& files, const std::string& name,
                     const std::vector<std::string>& open_options, Notes& notes);

}  // namespace geocluster
