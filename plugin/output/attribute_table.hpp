#pragma once

#include <gdal_rat.h>

#include "geocluster/plugin/output/map_legend.hpp"

namespace geocluster {

/// Adds its rows and columns to `legend`, unless it has more than kMaxListedClasses rows.
void read_table(const GDALRasterAttributeTable& table, MapLegend& legend);

/// With a row for each class that is listed, and their counts if the legend has them.
GDALDefaultRasterAttributeTable to_table(const MapLegend& legend);

}  // namespace geocluster
