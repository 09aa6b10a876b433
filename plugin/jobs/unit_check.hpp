#pragma once

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"

namespace geocluster {

/// Digital numbers under a model of reflectance, or the reverse, would all fall in one class.
/// Throws if that has happened, and notes it if it may have. `counts` are those of the classes.
void check_units(const Model& model, const RasterLayout& layout, const Statistics& stored,
                 const std::vector<std::uint64_t>& counts, Notes& notes);

}  // namespace geocluster
