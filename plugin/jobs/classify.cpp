#include "geocluster/plugin/jobs/classify.hpp"

#include <optional>

#include "geocluster/plugin/input/raster_source.hpp"
#include "geocluster/plugin/jobs/classifier.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/map_output.hpp"
#include "geocluster/plugin/jobs/map_steps.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"

namespace geocluster {
namespace {

std::vector<NamedOutput> outputs_of(const ClassifyOptions& options) {
  return name_outputs(options, {{{"--distance", options.distance, {".tif", ".tiff"}},
                                 {"--confidence", options.confidence, {".tif", ".tiff"}},
                                 {"--memberships", options.memberships, {".tif", ".tiff"}},
                                 {"--save-model", options.save_model}},
                                options.steps.outputs()});
}

LabelFiles targets_of(const ClassifyOptions& options, const JobOutputs& outputs,
                      const MapOutput& map) {
  const auto target = [&](const std::string& name) {
    return name.empty() ? std::nullopt : std::optional(RasterTarget{outputs[name].file(), name});
  };
  return {options.steps.cleans() ? map.draft() : map.target(), target(options.distance),
          target(options.confidence), target(options.memberships)};
}

Workload with_steps(Workload work, const MapSteps& steps, const RasterLayout& layout) {
  if (!steps.has_work()) return work;
  const SampleType type = class_type(work.largest_id);
  work.regions =
      steps.need(layout.bands.size(), size_of(type)) + MapPixels::need(layout.size(), type);
  if (steps.wants_image()) work.image_cache = strip_cache_need(layout);
  return work;
}

std::vector<double> factors_of(const Preprocessing& preprocessing) {
  std::vector<double> factors(preprocessing.weights.size());
  for (std::size_t b = 0; b < factors.size(); ++b) factors[b] = preprocessing.factor(b);
  return factors;
}

}  // namespace

RasterReport classify(const ClassifyOptions& options, const Progress& progress) {
  Stopwatch whole_job;
  require_consistent(options);
  const std::vector<NamedOutput> names = outputs_of(options);
  const RasterFormat format(options.format, options.output, options.creation_options);

  RasterReport report;
  const Model* saved = begin_classifying(options, report);
  report.input = describe_rasters(options.inputs, options.raster, report.notes, saved, progress);
  MapSteps steps(options, options.steps, report.input.grid, options.raster.open_options, report);
  // Outputs are claimed before the work, so that a refusal comes at once.
  JobOutputs outputs(options, names,
                     steps.with_files(with_given_files(options, report.input.files)));
  const MapOutput map(format, outputs[options.output]);

  Classifier classifier(options, report);
  const MemoryPlan memory =
      plan_memory(options.memory_budget(), options.thread_count(), report.input,
                  with_steps(classifier.workload(), steps, report.input));
  report.threads = memory.threads;
  memory.add_note(report.notes);

  const auto write_map = [&](const Progress& part) {
    const CacheLimit cache(memory.gdal_cache_bytes, memory.open_sources);
    const RasterSource source(report.input, memory.shared_piece_bytes);
    const LabelFiles targets = targets_of(options, outputs, map);
    const double share = steps.has_work() ? 0.5 : 1;
    const SampleSource& samples =
        classifier.run(source, memory, targets, steps.wants_image(), part.part(0, share));
    Stopwatch stopwatch;
    if (steps.has_work()) {
      const Imagery imagery{samples, report.input, memory.image_cache_bytes,
                            factors_of(report.model.preprocessing)};
      steps.run(reopen_map(targets.map, report.map_legend()),
                options.steps.cleans() ? std::optional(map.target()) : std::nullopt, &imagery,
                outputs, part.part(share, 1));
    }
    classifier.release();
    return stopwatch;
  };
  run_on_threads(memory.threads, [&] {
    Stopwatch since_labeling = write_map(progress.part(0, map.share()));
    map.finish(options.memory_budget(), report.notes, progress);
    report.seconds.write += since_labeling.lap();
  });

  note_outcome(options, report);
  report.seconds.total = whole_job.lap();
  save_model(options, report.model, outputs);
  end_job(options, [&] { return steps.add_findings(to_json(report)); }, outputs, progress);
  return report;
}

}  // namespace geocluster
