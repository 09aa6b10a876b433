#pragma once

#include <gdal_priv.h>

#include <string>
#include <vector>

#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"
#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {

/// Writes a GeoTIFF on a 10 m UTM grid, with one pixel per row of `pixels`. It stays open for
/// further changes until the result is dropped.
Dataset write_raster(const std::string& path, GDALDataType type, int width, const Table& pixels,
                     const std::vector<std::string>& creation_options = {});

/// Runs gdal_translate.
void translate(const std::string& from, const std::string& to,
               const std::vector<std::string>& options);

/// Runs gdalwarp.
void warp(const std::string& from, const std::string& to, const std::vector<std::string>& options);
/// Runs gdalbuildvrt -separate -resolution highest.
void stack_virtually(const std::vector<std::string>& files, const std::string& to);

/// A window of a raster that is `width` wide.
std::vector<int> cut(const std::vector<int>& pixels, int width, const Window& window);

/// One row per pixel.
Table read_pixels(const std::string& path);
std::vector<int> read_classes(const std::string& path);

/// A file of sample_rasters/. Tests run from the project's root.
inline std::string sample(const std::string& name) { return "sample_rasters/" + name; }

}  // namespace geocluster::test
