#pragma once

#include <optional>

#include "geocluster/plugin/jobs/assigner.hpp"
#include "geocluster/plugin/jobs/raster_report.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"

namespace geocluster {

struct LabelTargets {
  RasterTarget map;
  std::optional<RasterTarget> distance;
  std::optional<RasterTarget> confidence;
  std::optional<RasterTarget> memberships;
};

/// Labels every window in parallel by the report's model, and writes them in order. Gives the
/// report its classes, objective and timings.
void label_raster(Assigner& assigner, const LabelTargets& targets, RasterReport& report,
                  const Progress& progress);

}  // namespace geocluster
