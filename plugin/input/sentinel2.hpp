#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/input/input_files.hpp"

namespace geocluster {

/// By its name: MTD_MSIL1C.xml or MTD_MSIL2A.xml.
bool is_sentinel2_metadata(const std::string& path);

/// The band files of a product, with the scale and offset that give reflectance.
/// GDAL's driver is not used: it has a dataset for each resolution, and in 3.6 it lacks the
/// offsets.
std::vector<InputFile> sentinel2_files(const std::string& metadata);

}  // namespace geocluster
