#pragma once

// Drivers do not report every loss, so what they wrote is checked.

#include <gdal_priv.h>

#include <filesystem>
#include <string>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {

/// Whether a GeoTIFF is whole. Newer GDALs miss the failure of its last writes.
bool has_every_tile(const std::filesystem::path& file);

/// Throws an Error that starts with `failure` unless `file` has the ids of `original`, in the same
/// places on the ground.
void require_faithful_copy(GDALDataset& original, const std::filesystem::path& file,
                           const std::string& failure, Notes& notes, const Progress& progress);

}  // namespace geocluster
