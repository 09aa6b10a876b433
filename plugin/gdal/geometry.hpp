#pragma once

#include <ogr_geometry.h>

#include <memory>
#include <optional>

#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

using Geometry = std::unique_ptr<OGRGeometry>;

OGRPolygon rectangle(const Box& box);
Box bounds_of(const OGRGeometry& geometry);

/// A point that lies on it, by GEOS. Empty if it is empty, or not finite.
std::optional<Point> representative_point(const OGRGeometry& geometry);

}  // namespace geocluster
