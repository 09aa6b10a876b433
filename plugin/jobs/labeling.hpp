#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "geocluster/plugin/jobs/class_painter.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"

namespace geocluster {

struct LabelFiles {
  RasterTarget map;
  std::optional<RasterTarget> distance;
  std::optional<RasterTarget> confidence;
  std::optional<RasterTarget> memberships;
};

/// Takes each window's index and ids, in class_type(), from any thread.
using LabelSink = std::function<void(std::size_t, Pixels)>;
using LabelTargets = std::variant<LabelFiles, LabelSink>;

/// Labels every window in parallel by the report's model. Gives the report its classes, objective
/// and timings.
void label_raster(Assigner& assigner, const LabelTargets& targets, RasterReport& report,
                  const Progress& progress);

}  // namespace geocluster
