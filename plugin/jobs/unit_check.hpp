#pragma once

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"

namespace geocluster {

/// A crop of fewer pixels may well be much darker or brighter than any class.
inline constexpr std::uint64_t kFewestToJudgeUnits = 1024;

/// Whether check_units() would throw.
bool is_in_other_units(const Model& model, const RasterLayout& layout, const Statistics& stored);

/// Digital numbers under a model of reflectance, or the reverse, would all fall in one class.
/// Throws if that has happened, and notes it if it may have.
void check_units(const Model& model, const RasterLayout& layout, const Statistics& stored,
                 Notes& notes);

}  // namespace geocluster
