#pragma once

// The steps that commands take alike.

#include <functional>

#include "geocluster/plugin/jobs/job_options.hpp"
#include "geocluster/plugin/jobs/job_outputs.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

/// Starts `report`, with the saved model if the options name one. Returns that model, or null.
const Model* begin_job(const JobOptions& options, Report& report);

/// Adds the model and the centres that the options name.
std::set<std::filesystem::path> with_given_files(const JobOptions& options,
                                                 std::set<std::filesystem::path> files);

/// Calls `work` in an arena of that many threads.
void run_on_threads(int threads, const std::function<void()>& work);

/// For an arena in another program, whose limit on threads is not to be changed.
int threads_as_guest(const CommandOptions& options);

/// With the fit's centres and rules, and as yet no members, ids or colours.
Model model_of(const JobOptions& options, const Report& report, const Features& features,
               std::vector<ModelBand> bands);

/// If it is wanted.
void save_model(const JobOptions& options, const Model& model, const JobOutputs& outputs);

/// Writes the `report` if it is wanted, and moves every output into place.
void end_job(const CommandOptions& options, const std::function<Json()>& report,
             JobOutputs& outputs, const Progress& progress);

}  // namespace geocluster
