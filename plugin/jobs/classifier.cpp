#include "geocluster/plugin/jobs/classifier.hpp"

#include <fmt/format.h>

#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/centers_csv.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/jobs/streaming.hpp"
#include "geocluster/plugin/jobs/training.hpp"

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

}  // namespace

const Model* begin_classifying(const ClassifyOptions& options, RasterReport& report) {
  const Model* saved = begin_job(options, report);
  require_suits_rasters(options, report.model);
  return saved;
}

Classifier::Classifier(const ClassifyOptions& options, RasterReport& report)
    : options_(options),
      report_(report),
      plan_(plan_for(options, report.input)),
      work_(plan_ ? workload_of(options, report.model.rule, *plan_, report.input.bands.size())
                  : workload_of(options, report.model)) {}

const SampleSource& Classifier::run(const PixelSource& source, const MemoryPlan& memory,
                                    const LabelTargets& targets, bool needed_again,
                                    const Progress& progress) {
  Stopwatch stopwatch;
  const FutureDevice device = start_device(
      options_.device, gpu_pays_off(report_.input, work_, memory.threads), options_.gpu_memory);
  if (plan_) {
    auto training =
        std::make_unique<Training>(options_, std::move(*plan_), source, device, memory, report_);
    training->read(progress.part(0, 0.55));
    report_.seconds.read += stopwatch.lap();
    training->fit(progress.part(0.55, 0.85));
    report_.seconds.fit = stopwatch.lap();
    assigner_ = std::move(training);
  } else {
    assigner_ = std::make_unique<Streaming>(source, device,
                                            needed_again ? memory.kept_sample_bytes : 0, report_);
  }
  label_raster(*assigner_, targets, report_, progress.part(plan_ ? 0.85 : 0, 1));
  report_.device = device.get()->name();
  return assigner_->samples();
}

}  // namespace geocluster
