#include "geocluster/plugin/jobs/classify.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/centers_csv.hpp"
#include "geocluster/plugin/jobs/labeling.hpp"
#include "geocluster/plugin/jobs/memory_plan.hpp"
#include "geocluster/plugin/jobs/survey.hpp"
#include "geocluster/plugin/jobs/usable_memory.hpp"
#include "geocluster/plugin/output/raster_format.hpp"
#include "geocluster/plugin/output/staged_output.hpp"

namespace geocluster {
namespace {

namespace fs = std::filesystem;

class Stopwatch {
 public:
  /// Seconds since the last call, or since the start.
  double lap() {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

void require_json_report(const ClassifyOptions& options) {
  if (options.report.empty()) return;
  if (!EQUAL(fs::path(options.report).extension().c_str(), ".json")) {
    throw UsageError(fmt::format("--report {}: the name must end in .json", options.report));
  }
  if (fs::absolute(options.report).lexically_normal() ==
      fs::absolute(options.output).lexically_normal()) {
    throw UsageError(fmt::format("--report {} is also the output", options.report));
  }
}

KMeansPlan plan_fit(const ClassifyOptions& options, const RasterLayout& layout) {
  std::optional<Centers> given;
  if (!options.init_centers.empty()) given = read_centers_csv(options.init_centers, layout.units());
  return plan_kmeans(options.kmeans, layout.size.pixels(), layout.bands.size(), std::move(given));
}

void note_outcome(const ClassifyOptions& options, Report& report) {
  if (report.standardized && options.scale == ScaleMode::kAuto) {
    report.notes.emplace_back(
        "the bands seem to be in different units, so each was standardised; --scale none keeps "
        "them as they are");
  }
  const std::size_t classes = report.classes.size();
  if (classes < report.plan.k && report.objective > 0) {
    report.notes.push_back(fmt::format(
        "the sample gave only {} of {} classes; raise --max-iterations to find the rest", classes,
        report.plan.k));
  } else if (classes == 1 && report.plan.k > 1) {
    report.notes.emplace_back(
        "the raster is constant: its valid pixels have one distinct value, so there is one class");
  } else if (classes < report.plan.k) {
    report.notes.push_back(fmt::format(
        "the valid pixels have only {0} distinct values, so there are {0} classes, not {1}",
        classes, report.plan.k));
  }
  const LloydResult& last_stage = report.fit.last_stage;
  if (!last_stage.converged && !last_stage.changes.empty()) {
    report.notes.push_back(fmt::format(
        "the fit had not converged after {} iteration(s); raise --max-iterations to go on",
        last_stage.changes.size()));
  }
}

/// Reads, fits and labels, and leaves a GeoTIFF at `file`. Fills in `report` as it goes.
void write_map(const ClassifyOptions& options, const MemoryPlan& memory, const fs::path& file,
               Report& report, const Progress& progress) {
  Stopwatch stopwatch;
  const RasterLayout& layout = report.input;
  const FutureDevice device = start_device(
      options.device, gpu_pays_off(layout, report.plan, memory.threads), options.gpu_memory);
  const CacheLimit cache(memory.gdal_cache_bytes, memory.open_sources);
  const RasterSource source(layout, memory.tiling);
  SampleStore store(source, device, memory.kept_sample_bytes);

  const Survey survey =
      survey_raster(source, report.plan, store, report.notes, progress.part(0, 0.55));
  report.samples = survey.statistics.count;
  report.seconds.read = stopwatch.lap();

  const Scaling scaling = choose_scaling(options.scale, survey.statistics, layout.units());
  const SampleSpace space(layout.type, survey.statistics, scaling.weights);
  report.fit = fit_kmeans(report.plan, space, survey.sample.view(), store, device,
                          progress.part(0.55, 0.85));
  const Model model(layout.units(), scaling, report.fit.last_stage.centers);
  report.standardized = scaling.standardized;
  report.seconds.fit = stopwatch.lap();

  report.classes = make_legend(model);
  const Dataset input = open_raster(layout.path, layout.open_options);
  ClassAreas areas(*input, report.classes.size());
  ClassRaster raster(file, options.output, *input, report.classes, report.notes);
  const Tally tally =
      label_raster(store, space, model, memory.tiling, areas, raster, progress.part(0.85, 1));
  for (LegendEntry& entry : report.classes) {
    entry.count = tally.count(entry.cluster);
    entry.area = areas.square_meters(entry.cluster, entry.count);
  }
  report.objective = tally.squared_error(space, model.centers) * scaling.distance_unit;
  report.device = store.device().name();
  report.seconds.label = stopwatch.lap();

  raster.close(report.classes, layout.band_numbers());
  report.seconds.write = stopwatch.lap();
}

}  // namespace

Report classify(const ClassifyOptions& options, const Progress& progress) {
  Stopwatch whole_job;
  Report report;
  const RasterFormat format(options.format, options.output, options.creation_options);
  require_json_report(options);
  report.input = describe_raster(options.input, options.raster, report.notes, progress);

  // Outputs are claimed before the work, so that a refusal comes at once.
  std::vector<fs::path> inputs(report.input.sources.files.begin(),
                               report.input.sources.files.end());
  inputs.emplace_back(options.init_centers);
  StagedOutput map(options.output, options.overwrite, inputs);
  std::optional<StagedOutput> json;
  if (!options.report.empty()) json.emplace(options.report, options.overwrite, inputs);

  report.plan = plan_fit(options, report.input);
  const std::size_t budget = options.memory.value_or(usable_memory() / 2);
  const int threads =
      options.threads ? static_cast<int>(*options.threads) : tbb::info::default_concurrency();
  const MemoryPlan memory = plan_memory(budget, threads, report.input, report.plan);
  report.threads = memory.threads;

  const double map_share = format.is_native() ? 0.99 : 0.7;
  const tbb::global_control thread_limit(tbb::global_control::max_allowed_parallelism,
                                         static_cast<std::size_t>(memory.threads));
  tbb::task_arena(memory.threads).execute([&] {
    write_map(options, memory, format.is_native() ? map.file() : map.scratch_file(), report,
              progress.part(0, map_share));
    if (format.is_native()) return;
    Stopwatch stopwatch;
    const CacheLimit cache(std::min(budget / 2, 64 * kMebibyte) + 8 * kMebibyte);
    format.convert(map.scratch_file(), map.file(), report.notes, progress.part(map_share, 0.99));
    report.seconds.write += stopwatch.lap();
  });

  note_outcome(options, report);
  report.seconds.total = whole_job.lap();
  std::vector<StagedOutput*> outputs{&map};
  if (json) {
    write_report(report, json->file(), options.report);
    outputs.push_back(&*json);
  }
  progress.poll();
  StagedOutput::publish(outputs);
  return report;
}

}  // namespace geocluster
