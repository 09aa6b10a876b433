#pragma once

// The steps that every command that clusters takes alike.

#include <functional>

#include "geocluster/plugin/jobs/job_outputs.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

/// Starts `report`, with the saved model if the options name one. Returns that model, or null.
const Model* begin_job(const JobOptions& options, Report& report);

/// Calls `work` in an arena of that many threads.
void run_on_threads(int threads, const std::function<void()>& work);

/// With the fit's centres and rules, and as yet no members, ids or colours.
Model model_of(const JobOptions& options, const Report& report, const Features& features,
               std::vector<ModelBand> bands);

/// Writes the model and the `report` if they are wanted, and moves every output into place.
void end_job(const JobOptions& options, const Model& model, const std::function<Json()>& report,
             JobOutputs& outputs, const Progress& progress);

}  // namespace geocluster
