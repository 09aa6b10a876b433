#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {

/// The metadata in which a dataset of our own driver lists the files that it reads.
inline constexpr const char* kInputsDomain = "GEOCLUSTER_INPUTS";

/// What a raster is read from, through any depth of virtual rasters.
struct Sources {
  /// Every file, sidecars and archives too.
  std::set<std::filesystem::path> files;
  /// The names of the datasets that hold its pixels.
  std::vector<std::string> rasters;
  /// The names that each band of a virtual raster reads directly.
  std::map<int, std::vector<std::string>> of_band;
  /// Levels of virtual rasters above `rasters`.
  std::size_t depth = 0;
  /// Whether any of them is moved, resampled or warped, so that windows may straddle its blocks.
  bool shifted = false;

  // The first of `rasters` stands for the rest, since a virtual raster's own blocks are nominal.
  Size block;                   ///< In the pixels of the outermost raster.
  std::size_t block_bytes = 0;  ///< One decoded block, with the bands that are stored in it.
  std::size_t shrink = 1;       ///< Source pixels for each of the outermost raster's.
};

Sources find_sources(GDALDataset& dataset);

/// The files of a dataset that was opened by `name`, with its sidecars and any archive.
std::set<std::filesystem::path> files_of(GDALDataset& dataset, const std::string& name);

}  // namespace geocluster
