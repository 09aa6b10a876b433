#pragma once

#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/input/validity.hpp"
#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

struct RasterReport : Report {
  RasterLayout input;
  DroppedPixels dropped;

  MapLegend map_legend() const;
};

/// Adds what the user should know of a finished job to the report's notes.
void note_outcome(const ClassifyOptions& options, RasterReport& report);

Json to_json(const RasterReport& report);

}  // namespace geocluster
