#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "geocluster/plugin/jobs/assigner.hpp"
#include "geocluster/plugin/jobs/raster_report.hpp"

namespace geocluster {

/// Where to write a GeoTIFF, and what messages call it.
struct RasterTarget {
  std::filesystem::path file;
  std::string name;
};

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
