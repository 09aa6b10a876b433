#pragma once

#include <map>
#include <string>
#include <vector>

#include "geocluster/gdal_driver/names.hpp"

namespace geocluster::driver {

/// What a dataset's name and open options ask for. Local files have absolute names, since they are
/// opened again after the working directory may have changed.
struct Request {
  std::string description_file;  ///< Empty for a connection string.
  std::vector<std::string> inputs;
  std::map<std::string, std::string> settings;  ///< By the options' own names.
};

/// Open options replace what a description file says. Throws Error.
Request read_request(const std::string& name, CSLConstList open_options);

}  // namespace geocluster::driver
