#include "geocluster/plugin/jobs/training.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/labeler.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/model/pca.hpp"

namespace geocluster {
namespace {

// Beside larger values, which can only be fill, float32 components would hold nothing of the rest.
constexpr double kLargestForComponents = 1e30;

std::size_t bytes_for_features(const ClassifyOptions& options, const RasterLayout& layout,
                               std::size_t kept_bytes) {
  if (!options.projects()) return 0;
  return std::min(kept_bytes, layout.size().pixels() * layout.sample_bytes()) / 8;
}

}  // namespace

Training::Training(const ClassifyOptions& options, FitPlan plan, const PixelSource& source,
                   const FutureDevice& device, const MemoryPlan& memory, RasterReport& report)
    : options_(options),
      plan_(std::move(plan)),
      given_(plan_.given_centers.value_or(Centers())),
      source_(source),
      device_(device),
      report_(report),
      table_bytes_(memory.table_bytes),
      feature_bytes_(bytes_for_features(options, source.layout(), memory.kept_sample_bytes)),
      stored_(source, options.projects() ? already_started(cpu::make_device()) : device,
              memory.kept_sample_bytes - feature_bytes_) {}

void Training::read(const Progress& progress) {
  survey_ = survey_raster(source_, plan_, stored_, progress);
  report_.samples = survey_.statistics.count;
  report_.dropped = survey_.dropped;
}

Preprocessing Training::choose_preprocessing() {
  const RasterLayout& layout = source_.layout();
  Preprocessing steps = choose_scaling(options_.scaling(options_.scale), options_.metric(),
                                       survey_.statistics, layout.units());
  std::ranges::transform(layout.bands, steps.weights.begin(), &FeatureBand::weight);
  if (options_.pca) {
    require_within_limits(layout, survey_.statistics, kLargestForComponents);
    report_.variance_shares = add_principal_axes(
        measure_signature(survey_.sample.view(), layout.units()), *options_.pca, steps);
  }
  return steps;
}

void Training::prepare(const Progress& progress) {
  const RasterLayout& layout = source_.layout();
  features_ = std::make_unique<Features>(choose_preprocessing(), layout.units());
  const Features& features = *features_;
  if (!features.projects()) {
    space_ = std::make_unique<SampleSpace>(features.space(layout.type, survey_.statistics));
    return;
  }
  projection_ = std::make_unique<ProjectedSource>(stored_, features);
  projected_ = std::make_unique<SampleStore>(*projection_, device_, feature_bytes_);
  const auto project = [&](std::size_t window) { return projection_->read(window); };
  space_ = std::make_unique<SampleSpace>(features.space(
      SampleType::kFloat32, projected_->load(features.weights().size(), project, progress)));
  survey_.sample = features.project(survey_.sample.view());
  if (plan_.given_centers) plan_.given_centers = features.from_stored(given_);
}

void Training::measure_members(Model& model, const Progress& progress) {
  const bool projects = model.preprocessing.projects();
  const bool covariances = options_.needs_covariances();
  if (!rules_) {
    if (!projects && !covariances) return;
    store().assign(*space_, centers_, progress);
    store().begin_pass(*space_, centers_);
  }
  const Labeler labeler(model, *features_, {});
  const auto read = [&](std::size_t window) {
    LabeledBlock block = assign(window, !projects);
    if (!labeler.keeps_nearest()) labeler.find_nearest(block.samples.view(), block.labels);
    if (projects) block.samples = stored_.read(window).samples;
    return block;
  };
  const RasterLayout& layout = source_.layout();
  std::vector<Signature> signatures = measure_signatures(
      {layout.type, layout.units(), centers_.size(), source_.block_count(), read}, covariances,
      progress);
  for (std::size_t j = 0; j < signatures.size(); ++j) {
    // Only a given centre that was not allowed to move has no members.
    for (std::size_t b = 0; signatures[j].count == 0 && j < given_.size() && b < given_.bands();
         ++b) {
      signatures[j].mean[b] = layout.bands[b].units.to_input(given_[j][b]);
    }
    model.set_members(j, std::move(signatures[j]));
  }
}

void Training::fit(const Progress& progress) {
  prepare(progress.part(0, 0.1));
  const Features& features = *features_;
  report_.length_unit = std::sqrt(features.distance_unit());
  report_.fit = fit_clusters(plan_,
                             {.space = *space_,
                              .store = store(),
                              .drawn = survey_.sample.view(),
                              .device = device_,
                              .measure = features.measure(),
                              .spare_bytes = table_bytes_},
                             progress.part(0.1, 0.9));

  const RasterLayout& layout = source_.layout();
  Model model = model_of(options_, report_, features, {layout.bands.begin(), layout.bands.end()});
  model.input_bands = layout.input_bands;
  // By way of the model's own units, so that a saved copy gives the same map to the last tie.
  centers_ = centers_of(model, features);
  if (model.has_rules()) {
    rules_ = mafia::label_table(model.stored_rules(layout.units()), layout.type);
  }
  measure_members(model, progress.part(0.9, 1));
  model.number_classes();
  color_classes(model, layout.true_color);
  report_.model = std::move(model);
  if (!rules_) store().begin_pass(*space_, centers_);
}

LabeledBlock Training::assign(std::size_t window, bool with_samples) {
  SampleStore& kept = store();
  return rules_ ? kept.labels(window, *rules_, with_samples) : kept.labels(window, with_samples);
}

Assigner::Totals Training::finish() {
  Totals totals;
  if (rules_) {
    for (const ModelClass& entry : report_.model.classes) {
      totals.counts.push_back(entry.members.count);
    }
    return totals;
  }
  const Tally& tally = store().end_pass();
  totals.squared_error = tally.squared_error(*space_, centers_);
  for (std::size_t j = 0; j < centers_.size(); ++j) totals.counts.push_back(tally.count(j));
  return totals;
}

}  // namespace geocluster
