#include "geocluster/plugin/jobs/classify.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/centers_csv.hpp"
#include "geocluster/plugin/jobs/job_outputs.hpp"
#include "geocluster/plugin/jobs/labeling.hpp"
#include "geocluster/plugin/jobs/memory_plan.hpp"
#include "geocluster/plugin/jobs/outcome_notes.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/jobs/streaming.hpp"
#include "geocluster/plugin/jobs/training.hpp"
#include "geocluster/plugin/jobs/usable_memory.hpp"
#include "geocluster/plugin/model/model_file.hpp"
#include "geocluster/plugin/output/raster_format.hpp"

namespace geocluster {
namespace {

void require_covariances_fit(std::size_t classes, std::size_t bands, const std::string& option) {
  if (bands <= kMaxCovarianceBands && classes * bands * bands <= kMaxCovarianceValues) return;
  throw Error(
      fmt::format("{} needs a covariance of {} bands for {} class(es); the limits are {} "
                  "bands, and {} for classes x bands x bands; choose fewer with -b or -k",
                  option, bands, classes, kMaxCovarianceBands, kMaxCovarianceValues));
}

/// Empty if a model is given.
std::optional<FitPlan> plan_for(const ClassifyOptions& options, const RasterLayout& layout) {
  if (!options.model.empty()) return std::nullopt;
  const std::size_t bands = layout.bands.size();
  std::optional<Centers> given;
  if (!options.init_centers.empty()) given = read_centers_csv(options.init_centers, layout.units());
  FitPlan plan = plan_fit(options.fit, layout.size().pixels(), bands, std::move(given));

  if (options.needs_covariances()) {
    require_covariances_fit(plan.most_clusters, bands,
                            options.save_model.empty() ? "--label likelihood" : "--save-model");
  }
  if (options.pca) {
    require_covariances_fit(1, bands, "--pca");
    if (*options.pca > static_cast<double>(bands)) {
      throw Error(fmt::format("--pca {}: only {} band(s) are classified", *options.pca, bands));
    }
  }
  if (options.metric == Metric::kAngle && bands < 2) {
    throw Error("--metric angle needs two or more bands");
  }
  return plan;
}

LabelTargets targets_of(const ClassifyOptions& options, const JobOutputs& outputs, bool native) {
  const auto target = [&](const std::string& name) {
    return name.empty() ? std::nullopt : std::optional(RasterTarget{outputs[name].file(), name});
  };
  const StagedOutput& map = outputs[options.output];
  return {{native ? map.file() : map.scratch_file(), options.output},
          target(options.distance),
          target(options.confidence)};
}

/// Reads, fits and labels. Fills in `report` as it goes.
void write_rasters(const ClassifyOptions& options, std::optional<FitPlan> plan,
                   const Workload& work, const MemoryPlan& memory, const LabelTargets& targets,
                   Report& report, const Progress& progress) {
  Stopwatch stopwatch;
  const FutureDevice device = start_device(
      options.device, gpu_pays_off(report.input, work, memory.threads), options.gpu_memory);
  const CacheLimit cache(memory.gdal_cache_bytes, memory.open_sources);
  const RasterSource source(report.input, memory.shared_piece_bytes);
  if (plan) {
    Training training(options, std::move(*plan), source, device, memory.kept_sample_bytes, report);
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

Report classify(const ClassifyOptions& options, const Progress& progress) {
  Stopwatch whole_job;
  require_consistent(options);
  require_output_names(options);
  const RasterFormat format(options.format, options.output, options.creation_options);

  Report report;
  report.inputs = options.inputs;
  report.seed = options.fit.seed;
  report.model_file = options.model;
  const Model* saved =
      options.model.empty() ? nullptr : &(report.model = read_model(options.model));
  report.model.rule = label_rule(options, saved);
  report.input = describe_rasters(options.inputs, options.raster, report.notes, saved, progress);
  // Outputs are claimed before the work, so that a refusal comes at once.
  JobOutputs outputs(options, report.input.files);

  std::optional<FitPlan> plan = plan_for(options, report.input);
  const Workload work =
      plan ? workload_of(options, report.model.rule, *plan, report.input.bands.size())
           : workload_of(options, report.model);
  const std::size_t budget = options.memory.value_or(usable_memory() / 2);
  const int threads =
      options.threads ? static_cast<int>(*options.threads) : tbb::info::default_concurrency();
  const MemoryPlan memory = plan_memory(budget, threads, report.input, work);
  report.threads = memory.threads;

  const double map_share = format.is_native() ? 0.99 : 0.7;
  const tbb::global_control thread_limit(tbb::global_control::max_allowed_parallelism,
                                         static_cast<std::size_t>(memory.threads));
  tbb::task_arena(memory.threads).execute([&] {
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

  if (const std::string& name = options.save_model; !name.empty()) {
    write_model(report.model, outputs[name].file(), name);
  }
  note_outcome(options, report);
  report.seconds.total = whole_job.lap();
  if (const std::string& name = options.report; !name.empty()) {
    write_report(report, outputs[name].file(), name);
  }
  progress.poll();
  outputs.publish();
  return report;
}

}  // namespace geocluster
