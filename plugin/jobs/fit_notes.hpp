#pragma once

#include <string_view>

#include "geocluster/plugin/jobs/job_options.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

/// Adds what the user should know of a fit and its labels to the report's notes. They call the
/// `samples` pixels or features.
void note_fit(const JobOptions& options, std::string_view samples, Report& report);

}  // namespace geocluster
