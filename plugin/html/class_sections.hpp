#pragma once

// What a report says of its classes. Each is empty if the report holds nothing for it.

#include <string>
#include <vector>

#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/html/markup.hpp"

namespace geocluster {

Html legend_table(const Json& report);
Html signature_chart(const Json& report);
Html separability_table(const Json& report);

/// Of the report's bands, or else its fields.
std::vector<std::string> band_names(const Json& report);

}  // namespace geocluster
