#pragma once

#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

/// Adds what the user should know of a finished job to the report's notes.
void note_outcome(const ClassifyOptions& options, Report& report);

}  // namespace geocluster
