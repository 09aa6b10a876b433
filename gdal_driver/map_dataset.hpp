#pragma once

#include <string>

#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster::driver {

/// The read-only dataset of a connection string or a description file. Throws Error.
Dataset open_map_dataset(const std::string& name, CSLConstList open_options);

}  // namespace geocluster::driver
