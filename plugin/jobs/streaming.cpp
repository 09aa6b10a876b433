#include "geocluster/plugin/jobs/streaming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/core/labeler.hpp"
#include "geocluster/plugin/jobs/survey.hpp"

namespace geocluster {
namespace {

double largest_magnitude(std::span<const double> values) {
  return std::abs(std::ranges::max(values, {}, [](double value) { return std::abs(value); }));
}

/// Digital numbers under a model of reflectance, or the reverse, would all fall in one class.
void check_units(const Model& model, const RasterLayout& layout, const Statistics& statistics,
                 Notes& notes) {
  constexpr double kFar = 100;
  if (model.preprocessing.metric == Metric::kAngle) return;
  double mean = 0;
  double highest = 0;
  bool same_scales = true;
  for (std::size_t b = 0; b < layout.bands.size(); ++b) {
    const BandUnits& units = layout.bands[b].units;
    const BandStatistics& band = statistics.bands[b];
    mean = std::max(mean, std::abs(units.to_input(statistics.mean(b))));
    highest =
        std::max({highest, std::abs(units.to_input(band.min)), std::abs(units.to_input(band.max))});
    same_scales = same_scales && units.scale == model.bands[b].units.scale;
  }
  const auto level = [](const ModelClass& entry) { return largest_magnitude(entry.members.mean); };
  const auto [darkest, brightest] = std::ranges::minmax_element(model.classes, {}, level);
  if (mean <= kFar * level(*brightest) && highest >= level(*darkest) / kFar) return;

  const std::string finding = fmt::format(
      "{} seems to be in other units than the model: its values are about {:.3g}, and the classes' "
      "{:.3g} to {:.3g}",
      layout.name, mean, level(*darkest), level(*brightest));
  if (!same_scales) {
    throw Error(finding +
                "; give both as whole products, or declare the scale with gdal_translate "
                "-a_scale and -a_offset");
  }
  notes.push_back(finding);
}

}  // namespace

Streaming::Streaming(const RasterSource& source, FutureDevice device, Report& report)
    : source_(source),
      device_(std::move(device)),
      report_(report),
      features_(report.model.preprocessing, source.layout().units()),
      centers_(centers_of(report.model, features_)),
      stored_(source.layout().bands.size()),
      counts_(centers_.size()),
      band_errors_(centers_.bands()) {
  if (largest_magnitude(centers_.values()) > kMaxMagnitude) {
    throw Error(
        fmt::format("the model's centres are beyond what {} can hold", source.layout().name));
  }
}

LabeledBlock Streaming::assign(std::size_t window, bool /*with_samples*/) {
  auto [block, dropped] = source_.read_block(window);
  const Statistics stored(block.samples.view());
  require_within_limits(source_.layout(), stored);
  if (features_.projects()) block.samples = features_.project(block.samples.view());
  const SampleView& samples = block.samples.view();

  std::vector<Label> labels(samples.count);
  std::unique_lock lock(mutex_, std::defer_lock);
  if (samples.count == 0) {
    lock.lock();
  } else {
    // Labels and exact sums do not depend on the space's statistics, so each window has its own.
    const SampleSpace space =
        features_.space(samples.type, features_.projects() ? Statistics(samples) : stored);
    const auto pass = device_.get()->begin_pass(space, centers_);
    pass->assign(samples, labels, PassKind::kFirst);
    Tally tally(space, centers_.size());
    pass->add_to(tally);
    const std::vector<ExactSum> errors = tally.band_errors(space, centers_);

    lock.lock();
    for (std::size_t j = 0; j < counts_.size(); ++j) counts_[j] += tally.count(j);
    for (std::size_t b = 0; b < errors.size(); ++b) band_errors_[b] += errors[b];
  }
  stored_ += stored;
  report_.dropped += dropped;
  return {std::move(block.indices), std::move(labels), std::move(block.samples)};
}

Assigner::Totals Streaming::finish() {
  require_valid_pixels(source_.layout(), stored_.count, report_.dropped);
  check_units(report_.model, source_.layout(), stored_, report_.notes);
  report_.samples = stored_.count;
  return {counts_, weighted_total(band_errors_, features_.weights())};
}

}  // namespace geocluster
