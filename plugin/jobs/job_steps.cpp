#include "geocluster/plugin/jobs/job_steps.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "geocluster/plugin/html/report_page.hpp"
#include "geocluster/plugin/model/model_file.hpp"

namespace geocluster {

const Model* begin_job(const JobOptions& options, Report& report) {
  report.seed = options.fit.seed;
  report.model_file = options.model;
  report.model.method = options.fit.method;
  const Model* saved =
      options.model.empty() ? nullptr : &(report.model = read_model(options.model));
  report.model.rule = label_rule(options, saved);
  return saved;
}

std::set<std::filesystem::path> with_given_files(const JobOptions& options,
                                                 std::set<std::filesystem::path> files) {
  files.insert({options.init_centers, options.model});
  return files;
}

void run_on_threads(int threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  static_cast<std::size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

int threads_as_guest(const CommandOptions& options) {
  const std::size_t limit =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(options.thread_count(), static_cast<int>(limit));
}

Model model_of(const JobOptions& options, const Report& report, const Features& features,
               std::vector<ModelBand> bands) {
  Model model{.method = options.fit.method,
              .input_bands = bands.size(),
              .bands = std::move(bands),
              .preprocessing = features.preprocessing(),
              .rule = report.model.rule,
              .classes = {}};
  const Centers& fitted = report.fit.last_stage.centers;
  require_covariances_fit(options, fitted.size(), model.bands.size());
  for (std::size_t j = 0; j < fitted.size(); ++j) {
    model.classes.push_back({.center = features.to_model(fitted[j])});
  }
  for (std::size_t j = 0; report.fit.mafia && j < report.fit.mafia->rules.size(); ++j) {
    model.classes[j].rule = mafia::to_input(report.fit.mafia->rules[j], features.units());
  }
  return model;
}

void save_model(const JobOptions& options, const Model& model, const JobOutputs& outputs) {
  if (const std::string& name = options.save_model; !name.empty()) {
    write_model(model, outputs[name].file(), name);
  }
}

void end_job(const CommandOptions& options, const std::function<Json()>& report,
             JobOutputs& outputs, const Progress& progress) {
  if (const std::string& name = options.report; !name.empty()) {
    Json json{{"version", GEOCLUSTER_VERSION},
              {"command", options.command_line},
              {"inputs", options.inputs}};
    json.update(report());
    if (options.reports_in_html()) {
      write_text(report_page(json), outputs[name].file(), name);
    } else {
      write_json(json, outputs[name].file(), name);
    }
  }
  progress.poll();
  outputs.publish();
}

}  // namespace geocluster
