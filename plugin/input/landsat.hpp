#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/input/input_files.hpp"

namespace geocluster {

/// By its name: *_MTL.txt, or its twin in XML or JSON.
bool is_landsat_metadata(const std::string& path);

/// The band files of a Collection 2 product, with the scale and offset that give reflectance, or
/// for a thermal band kelvins (Level 2) or radiance (Level 1).
std::vector<InputFile> landsat_files(const std::string& metadata);

}  // namespace geocluster
