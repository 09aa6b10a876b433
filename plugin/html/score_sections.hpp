#pragma once

// What a report says of how good its result is. Each is empty if the report holds nothing for it.

#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/html/markup.hpp"

namespace geocluster {

Html convergence_chart(const Json& report);
Html candidate_charts(const Json& report);
Html accuracy_table(const Json& report);

}  // namespace geocluster
