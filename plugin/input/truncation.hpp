#pragma once

#include <gdal_priv.h>

namespace geocluster {

/// Throws if a file behind `dataset` is too short for the pixels that it declares. Most drivers
/// report that as they read, but ENVI and classic netCDF give zeros past the end of the file.
void require_whole_files(GDALDataset& dataset);

}  // namespace geocluster
