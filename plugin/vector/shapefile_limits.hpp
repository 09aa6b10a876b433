#pragma once

#include <list>
#include <string>

#include "geocluster/plugin/vector/layer_writer.hpp"

namespace geocluster {

inline constexpr std::size_t kShapefileNameBytes = 10;
inline constexpr int kShapefileFieldBytes = 254;

/// Widens `fields` until each holds all its values, and returns the type that holds all geometries.
/// Throws an Error that blames `output` if no Shapefile can.
OGRwkbGeometryType fit_to_shapefile(const LayerContents& contents, const std::string& output,
                                    std::list<OGRFieldDefn>& fields);

}  // namespace geocluster
