#pragma once

#include <string>

#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {

/// What a job that succeeded has to say to the user.
struct JobOutcome {
  Notes notes;
  std::string summary;  ///< Results that are in no file, such as an accuracy.
};

}  // namespace geocluster
