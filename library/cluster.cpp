#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <geocluster/geocluster.hpp>

#include "geocluster/core/error.hpp"
#include "geocluster/library/array_source.hpp"
#include "geocluster/plugin/jobs/classifier.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"

namespace geocluster {
namespace {

void apply(const Settings& settings, ClassifyOptions& options) {
  OptionTable table = all_options(declare_options(options, options.raster.weights, {}));
  table.push_back(nodata_option("nodata", options.raster));
  std::erase_if(table, [](const Option& option) {
    return std::ranges::contains(std::array{"output-format", "creation-option", "report"},
                                 option.name);
  });
  for (const auto& [name, value] : settings) {
    const Option* option = find_option(table, name);
    if (option == nullptr) {
      throw UsageError(fmt::format(R"("{}" is no setting of the library)", name));
    }
    option->apply(value);
  }
  require_consistent(options);
}

std::vector<std::uint16_t> label(const Samples& samples, const ClassifyOptions& options,
                                 RasterReport& report, const Progress& progress) {
  const ArraySource source(samples, report.input, options.raster.nodata);
  Classifier classifier(options, report);
  Workload work = classifier.workload();
  work.writes_map = false;
  const MemoryPlan memory =
      plan_memory(options.memory_budget(), threads_as_guest(options), report.input, work);
  report.threads = memory.threads;

  std::vector<std::uint16_t> labels(report.input.size().pixels());
  const LabelSink keep = [&](std::size_t index, const Pixels& ids) {
    const Window window = report.input.tiling[index];
    with_type(class_type(report.model.largest_id()), [&]<typename T>() {
      std::copy_n(reinterpret_cast<const T*>(ids.data()), window.size.width,
                  labels.begin() + window.x);
    });
  };
  tbb::task_arena(memory.threads).execute([&] {
    classifier.run(source, memory, keep, false, progress);
  });
  return labels;
}

}  // namespace

Clustering cluster(const Samples& samples, const Settings& settings,
                   const std::function<bool(double)>& progress) {
  Stopwatch whole_job;
  ClassifyOptions options;
  if (samples.memory == Memory::kGpu) options.device = DeviceChoice::kCuda;
  apply(settings, options);
  RasterReport report;
  const Model* saved = begin_classifying(options, report);
  report.input = describe_array(samples, options.raster.weights, saved);
  JobOutputs outputs(options, name_outputs(options, {{{"--save-model", options.save_model}}}),
                     with_given_files(options, {}));

  const Progress meter = progress ? Progress(progress) : Progress();
  Clustering result;
  result.labels = label(samples, options, report, meter);
  note_outcome(options, report);
  report.seconds.total = whole_job.lap();
  save_model(options, report.model, outputs);
  meter.report(1);
  outputs.publish();

  for (const LegendEntry& entry : report.classes) {
    result.clusters.push_back({entry.id, entry.count, entry.center});
  }
  result.objective = report.objective();
  result.notes = report.notes;
  result.report = to_json(report).dump(-1, ' ', false, Json::error_handler_t::replace);
  return result;
}

}  // namespace geocluster
