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

/// The part of that which holds without a fit.
void note_pixels(RasterReport& report);
void note_standardizing(Notes& notes);

Json describe_bands(const RasterLayout& layout);
/// The bands, and the pixels that were left out.
Json describe_pixels(const RasterReport& report);
Json to_json(const RasterReport& report);

}  // namespace geocluster
