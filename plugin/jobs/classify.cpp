#include "geocluster/plugin/jobs/classify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/centers_csv.hpp"
#include "geocluster/plugin/input/raster_source.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/labeling.hpp"
#include "geocluster/plugin/jobs/memory_plan.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/jobs/streaming.hpp"
#include "geocluster/plugin/jobs/training.hpp"
#include "geocluster/plugin/output/raster_format.hpp"

namespace geocluster {
namespace {

void require_suits_rasters(const ClassifyOptions& options, const Model& model) {
  if (!options.confidence.empty() && model.rule.labeling != Labeling::kLikelihood) {
    throw UsageError("--confidence needs --label likelihood");
  }
  if (model.has_rules()) refuse_beside("MAFIA", {{"--distance", !options.distance.empty()}});
  if (model.location.kind != LocationKind::kNone || !model.preprocessing.categorical.empty()) {
    throw Error(fmt::format(
        "the model {} is of features' locations or categories; apply it with geocluster features",
        options.model));
  }
}

/// Empty if a model is given.
std::optional<FitPlan> plan_for(const ClassifyOptions& options, const RasterLayout& layout) {
  if (!options.model.empty()) return std::nullopt;
  const std::size_t bands = layout.bands.size();
  std::optional<Centers> given;
  if (!options.init_centers.empty()) given = read_centers_csv(options.init_centers, layout.units());
  FitPlan plan = plan_fit(options.fit, layout.size().pixels(), bands, std::move(given));

  require_suitable(options, plan, bands);
  return plan;
}

LabelTargets targets_of(const ClassifyOptions& options, const JobOutputs& outputs, bool native) {
  const auto target = [&](const std::string& name) {
    return name.empty() ? std::nullopt : std::optional(RasterTarget{outputs[name].file(), name});
  };
  const StagedOutput& map = outputs[options.output];
  return {{native ? map.file() : map.scratch_file("classes.tif"), options.output},
          target(options.distance),
          target(options.confidence),
          target(options.memberships)};
}

/// Reads, fits and labels. Fills in `report` as it goes.
void write_rasters(const ClassifyOptions& options, std::optional<FitPlan> plan,
                   const Workload& work, const MemoryPlan& memory, const LabelTargets& targets,
                   RasterReport& report, const Progress& progress) {
  Stopwatch stopwatch;
  const FutureDevice device = start_device(
      options.device, gpu_pays_off(report.input, work, memory.threads), options.gpu_memory);
  const CacheLimit cache(memory.gdal_cache_bytes, memory.open_sources);
  const RasterSource source(report.input, memory.shared_piece_bytes);
  if (plan) {
    Training training(options, std::move(*plan), source, device, memory, report);
    training.read(progress.part(0, 0.55));
    report.seconds.read = stopwatch.lap();
    training.fit(progress.part(0.55, 0.85));
    report.seconds.fit = stopwatch.lap();
    label_raster(training, targets, report, progress.part(0.85, 1));
  } else {
    Streaming streaming(source, device, report);
    label_raster(streaming, targets, report, progress);
  }
  report.device = device.get()->name();
}

}  // namespace

RasterReport classify(const ClassifyOptions& options, const Progress& progress) {
  Stopwatch whole_job;
  require_consistent(options);
  const std::vector<NamedOutput> names =
      name_outputs(options, {{"--distance", options.distance, {".tif", ".tiff"}},
                             {"--confidence", options.confidence, {".tif", ".tiff"}},
                             {"--memberships", options.memberships, {".tif", ".tiff"}}});
  const RasterFormat format(options.format, options.output, options.creation_options);

  RasterReport report;
  const Model* saved = begin_job(options, report);
  require_suits_rasters(options, report.model);
  report.input = describe_rasters(options.inputs, options.raster, report.notes, saved, progress);
  // Outputs are claimed before the work, so that a refusal comes at once.
  JobOutputs outputs(options, names, report.input.files);

  std::optional<FitPlan> plan = plan_for(options, report.input);
  const Workload work =
      plan ? workload_of(options, report.model.rule, *plan, report.input.bands.size())
           : workload_of(options, report.model);
  const std::size_t budget = options.memory_budget();
  const MemoryPlan memory = plan_memory(budget, options.thread_count(), report.input, work);
  report.threads = memory.threads;

  const double map_share = format.is_native() ? 0.99 : 0.7;
  run_on_threads(memory.threads, [&] {
    const LabelTargets targets = targets_of(options, outputs, format.is_native());
    write_rasters(options, std::move(plan), work, memory, targets, report,
                  progress.part(0, map_share));
    if (format.is_native()) return;
    Stopwatch stopwatch;
    const CacheLimit cache(std::min(budget / 2, 64 * kMebibyte) + 8 * kMebibyte);
    format.convert(targets.map.file, outputs[options.output].file(), report.notes,
                   progress.part(map_share, 0.99));
    report.seconds.write += stopwatch.lap();
  });

  note_outcome(options, report);
  report.seconds.total = whole_job.lap();
  end_job(options, report.model, [&] { return to_json(report); }, outputs, progress);
  return report;
}

}  // namespace geocluster
