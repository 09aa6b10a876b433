#pragma once

#include "geocluster/plugin/gdal/sources.hpp"

namespace geocluster {

/// Throws if a file is too short for what it declares. Most drivers report that as they read, but a
/// few give zeros past the end of the file, and a damaged mask file passes for no mask.
void require_whole_files(const Sources& sources);

}  // namespace geocluster
