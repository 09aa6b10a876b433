#pragma once

#include <string>

#include "geocluster/plugin/gdal/text_file.hpp"

namespace geocluster {

/// Any command's report as one page, which needs no other file and runs no script. It has a section
/// for each thing that the report holds.
std::string report_page(const Json& report);

}  // namespace geocluster
