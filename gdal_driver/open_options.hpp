#pragma once

#include <string>

#include "geocluster/gdal_driver/request.hpp"
#include "geocluster/plugin/jobs/classify_options.hpp"

namespace geocluster::driver {

/// The XML for GDAL_DMD_OPENOPTIONLIST.
std::string open_option_list();

/// Throws UsageError, also for an option of the command that the driver lacks.
void apply(const Request& request, ClassifyOptions& options);

/// A message or help text of the command, with --init-centers as INIT_CENTERS.
std::string respell(const std::string& text);

}  // namespace geocluster::driver
