#pragma once

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/input/image.hpp"
#include "geocluster/plugin/regions/class_map.hpp"

namespace geocluster {

/// What a page shows of a map and of its `image`, which may be null: `pictures`, and within limits
/// on classes and bands, `signatures` and `separability`. It reads both once, or for floating-point
/// images twice.
Json portray(const ClassMap& map, const Image& pixels, const Image* image,
             const Progress& progress);

std::size_t portrait_bytes(std::size_t bands);

}  // namespace geocluster
