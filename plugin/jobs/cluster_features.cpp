#include "geocluster/plugin/jobs/cluster_features.hpp"

#include <optional>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/jobs/feature_fit.hpp"
#include "geocluster/plugin/jobs/feature_report.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"

namespace geocluster {
namespace {

/// A layer to write, and what it is to hold.
struct LayerOutput {
  VectorFormat format;
  LayerContents (FeatureOutputs::*contents)(const VectorFormat&) const;
};

std::vector<LayerOutput> layer_outputs(const FeaturesOptions& options) {
  std::vector<LayerOutput> layers;
  if (!options.centers.empty()) layers.push_back({{"", options.centers}, &FeatureOutputs::centers});
  if (!options.hulls.empty()) layers.push_back({{"", options.hulls}, &FeatureOutputs::hulls});
  layers.push_back(
      {{options.format, options.output, options.creation_options, options.layer.creation_options},
       &FeatureOutputs::features});
  return layers;
}

void require_suits_rule(const FeatureSamples& samples, const LabelRule& rule) {
  const bool on_sphere =
      samples.location.kind == LocationKind::kSphere && samples.table.attributes.empty();
  if (on_sphere && rule.labeling == Labeling::kLikelihood) {
    throw UsageError(
        "--label likelihood needs a plane or --fields, not longitude and latitude alone");
  }
}

/// Fits a model, unless the report has a saved one. Returns the device to label with.
FutureDevice fit_if_needed(const FeaturesOptions& options, const FeatureSamples& samples,
                           Report& report, const Progress& progress) {
  if (!options.model.empty()) return start_device(options.device, false, options.gpu_memory);
  FitPlan plan = plan_feature_fit(options, samples);
  const std::size_t bands = samples.bands.size();
  const bool gpu_is_faster = gpu_pays_off(samples.table.size(), bands, 0,
                                          workload_of(options, plan, bands), report.threads);
  FutureDevice device = start_device(options.device, gpu_is_faster, options.gpu_memory);
  fit_features(options, std::move(plan), samples, device, report, progress);
  return device;
}

}  // namespace

Report cluster_features(const FeaturesOptions& options, const Progress& progress) {
  Stopwatch whole_job;
  Stopwatch stopwatch;
  require_consistent(options);
  const std::vector<NamedOutput> names =
      name_outputs(options, {{{"--centers", options.centers},
                              {"--hulls", options.hulls},
                              {"--save-model", options.save_model}}});
  const std::vector<LayerOutput> layers = layer_outputs(options);

  Report report;
  const Model* saved = begin_job(options, report);
  report.threads = options.thread_count();
  // A CSV is held twice while it is cleaned.
  const std::size_t most_bytes = options.memory_budget() / 2;
  const VectorSource source(options.inputs.front(), options.vector, most_bytes, report.notes);
  std::set<std::filesystem::path> inputs = source.files();
  std::unique_ptr<VectorSource> distances;
  if (!options.distances.empty()) {
    VectorOptions own;
    own.nodata = options.vector.nodata;
    distances = std::make_unique<VectorSource>(options.distances, own, most_bytes, report.notes);
    inputs.insert(distances->files().begin(), distances->files().end());
  }
  // Outputs are claimed before the work, so that a refusal comes at once.
  JobOutputs outputs(options, names, with_given_files(options, inputs));
  for (const LayerOutput& layer : layers) layer.format.require_no_other_layers();

  run_on_threads(report.threads, [&] {
    FeatureSamples samples =
        read_samples(options, source, distances.get(), saved, report.notes, progress.part(0, 0.15));
    require_suits_rule(samples, report.model.rule);
    report.seconds.read = stopwatch.lap();
    const FutureDevice device = fit_if_needed(options, samples, report, progress.part(0.15, 0.6));
    report.seconds.fit = stopwatch.lap();
    const FeatureLabels labels = label_features(options, samples, device, report);
    report.device = device.get()->name();
    note_outcome(options, samples, report);
    report.seconds.label = stopwatch.lap();

    const FeatureOutputs results(options, source, samples, labels, report);
    for (const auto& [format, contents] : layers) {
      write_layer((results.*contents)(format), format, outputs[format.output()].file(),
                  report.notes,
                  progress.part(0.6, contents == &FeatureOutputs::features ? 0.99 : 0.6));
    }
    report.seconds.write = stopwatch.lap();
    report.seconds.total = whole_job.lap();
    save_model(options, report.model, outputs);
    end_job(options, [&] { return to_json(report, samples, labels, results); }, outputs, progress);
  });
  return report;
}

}  // namespace geocluster
