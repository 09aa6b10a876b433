#include "geocluster/plugin/jobs/map_commands.hpp"

#include <optional>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/map_output.hpp"
#include "geocluster/plugin/jobs/map_steps.hpp"
#include "geocluster/plugin/jobs/memory_plan.hpp"
#include "geocluster/plugin/jobs/raster_report.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/jobs/usable_memory.hpp"

namespace geocluster {
namespace {

std::optional<RasterLayout> describe_image(const MapCommandOptions& options, const MapGrid& grid,
                                           const MapSteps& steps, Notes& notes) {
  if (options.image_files.empty()) {
    if (options.image.bands.empty() && !options.image.nodata_given) return std::nullopt;
    throw UsageError("--image-band and --image-nodata need --image");
  }
  if (!steps.wants_image()) {
    throw UsageError("--image is used only by --min-size, polygons' means and an HTML report");
  }
  RasterOptions own = options.image;
  own.map_grid = grid;
  return describe_rasters(options.image_files, own, notes);
}

MemoryPlan plan_for(const MapCommandOptions& options, const MapSteps& steps, const ClassMap& map,
                    const std::optional<RasterLayout>& image) {
  Workload work;
  work.regions = MapPixels::need(map.layout) +
                 steps.need(image ? image->bands.size() : 0, size_of(map.layout.type));
  if (image) work.image_cache = strip_cache_need(*image);
  return plan_memory(options.memory_budget(), options.thread_count(), image ? *image : map.layout,
                     work);
}

/// With a `format`, the output is the cleaned map.
JobOutcome run_steps(const MapCommandOptions& options, const std::vector<NamedOutput>& names,
                     const RasterFormat* format, const Progress& progress) {
  Stopwatch whole_job;
  reuse_freed_memory();
  JobOutcome outcome;
  const ClassMap map = open_map(options.inputs.front(), options.map, "-b", outcome.notes);
  MapSteps steps(options, options.steps, map.layout.grid, options.map.open_options, outcome);
  const std::optional<RasterLayout> layout =
      describe_image(options, map.layout.grid, steps, outcome.notes);
  std::set<std::filesystem::path> inputs = steps.with_files(map.layout.files);
  if (layout) inputs.insert(layout->files.begin(), layout->files.end());
  JobOutputs outputs(options, names, inputs);
  std::optional<MapOutput> cleaned;
  if (format != nullptr) cleaned.emplace(*format, outputs[options.output]);
  const MemoryPlan memory = plan_for(options, steps, map, layout);
  memory.add_note(outcome.notes);

  const auto run = [&](const Imagery* imagery) {
    steps.run(map, cleaned ? std::optional(cleaned->target()) : std::nullopt, imagery, outputs,
              progress.part(0, cleaned ? cleaned->share() : 0.99));
  };
  run_on_threads(memory.threads, [&] {
    const CacheLimit cache(memory.gdal_cache_bytes, memory.open_sources);
    if (layout) {
      const RasterSource source(*layout, memory.shared_piece_bytes);
      const Imagery imagery{source, *layout, memory.image_cache_bytes,
                            std::vector<double>(layout->bands.size(), 1)};
      run(&imagery);
    } else {
      run(nullptr);
    }
    if (cleaned) cleaned->finish(options.memory_budget(), outcome.notes, progress);
  });

  const auto report = [&] {
    Json json = steps.add_findings({{"threads", memory.threads},
                                    {"bands", layout ? describe_bands(*layout) : Json::array()},
                                    {"pixels", map.layout.size().pixels()}});
    json.update({{"notes", outcome.notes}, {"seconds", {{"total", whole_job.lap()}}}});
    return json;
  };
  end_job(options, report, outputs, progress);
  return outcome;
}

}  // namespace

JobOutcome refine(const RefineOptions& options, const Progress& progress) {
  if (!options.steps.cleans()) {
    throw UsageError("say what to do: pass --recode, --majority or --min-size");
  }
  const std::vector<NamedOutput> names = name_outputs(options, {options.steps.outputs()});
  const RasterFormat format(options.format, options.output, options.creation_options);
  return run_steps(options, names, &format, progress);
}

JobOutcome polygonize(const PolygonizeOptions& options, const Progress& progress) {
  PolygonizeOptions own = options;
  own.steps.polygons = options.output;
  own.steps.polygon_format = options.format;
  own.steps.polygon_creation_options = options.creation_options;
  return run_steps(own, name_outputs(options, {}), nullptr, progress);
}

JobOutcome assess(const AssessOptions& options, const Progress& progress) {
  AssessOptions own = options;
  own.steps.accuracy.reference = options.inputs.at(1);
  return run_steps(own, name_outputs(options, {options.steps.outputs()}), nullptr, progress);
}

}  // namespace geocluster
