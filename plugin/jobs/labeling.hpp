#pragma once

#include "geocluster/core/model.hpp"
#include "geocluster/core/sample_store.hpp"
#include "geocluster/plugin/output/class_areas.hpp"
#include "geocluster/plugin/output/class_raster.hpp"

namespace geocluster {

/// Labels every window in parallel, writes them in order, and returns the tally of all pixels.
Tally label_raster(SampleStore& store, const SampleSpace& space, const Model& model,
                   const Tiling& tiling, ClassAreas& areas, ClassRaster& output,
                   const Progress& progress);

}  // namespace geocluster
