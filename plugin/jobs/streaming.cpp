#include "geocluster/plugin/jobs/streaming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/labeler.hpp"
#include "geocluster/plugin/jobs/survey.hpp"
#include "geocluster/plugin/jobs/unit_check.hpp"

namespace geocluster {

Streaming::Streaming(const PixelSource& source, FutureDevice device, std::size_t kept_bytes,
                     RasterReport& report)
    : source_(source),
      device_(std::move(device)),
      report_(report),
      features_(report.model.preprocessing, source.layout().units()),
      centers_(centers_of(report.model, features_)),
      stored_(source.layout().bands.size()),
      counts_(centers_.size()),
      band_errors_(centers_.bands()) {
  if (std::ranges::any_of(centers_.values(),
                          [](double value) { return std::abs(value) > kMaxMagnitude; })) {
    throw Error(
        fmt::format("the model's centres are beyond what {} can hold", source.layout().name));
  }
  if (report.model.has_rules()) {
    rules_ = mafia::label_table(report.model.stored_rules(features_.units()), source.layout().type);
  }
  if (kept_bytes > 0) kept_.emplace(source, already_started(cpu::make_device()), kept_bytes);
}

const SampleSource& Streaming::samples() const {
  return kept_ ? static_cast<const SampleSource&>(*kept_) : source_;
}

Statistics Streaming::seen() {
  const std::scoped_lock lock(mutex_);
  return stored_;
}

std::vector<Label> Streaming::label(const SampleView& samples, Statistics statistics) {
  std::vector<Label> labels(samples.count);
  if (samples.count == 0) return labels;
  // Labels and exact sums do not depend on the space's statistics, so each window has its own.
  const SampleSpace space = features_.space(samples.type, std::move(statistics));
  const auto pass = device_.get()->begin_pass(space, centers_);
  pass->assign(samples, labels, pass_kind_);
  if (pass_kind_ == PassKind::kLabelOnly) return labels;
  Tally tally(space, centers_.size());
  pass->add_to(tally);
  const std::vector<ExactSum> errors = tally.band_errors(space, centers_);

  const std::scoped_lock lock(mutex_);
  for (std::size_t j = 0; j < counts_.size(); ++j) counts_[j] += tally.count(j);
  for (std::size_t b = 0; b < errors.size(); ++b) band_errors_[b] += errors[b];
  return labels;
}

std::vector<Label> Streaming::label(const SampleView& samples, const mafia::RangeTable& rules) {
  std::vector<Label> labels(samples.count);
  if (samples.count == 0) return labels;
  device_.get()->range_engine().label({samples}, rules, labels);
  std::vector<std::uint64_t> counts(counts_.size());
  for (const Label own : labels) ++counts[own];

  const std::scoped_lock lock(mutex_);
  std::ranges::transform(counts_, counts, counts_.begin(), std::plus());
  return labels;
}

LabeledBlock Streaming::assign(std::size_t window, bool /*with_samples*/) {
  auto [block, dropped] = source_.read_block(window);
  if (kept_) kept_->offer(window, block);
  Statistics statistics(block.samples.view());
  require_within_limits(source_.layout(), statistics);
  {
    const std::scoped_lock lock(mutex_);
    stored_ += statistics;
    report_.dropped += dropped;
  }
  if (features_.projects()) {
    block.samples = features_.project(block.samples.view());
    statistics = Statistics(block.samples.view());
  }
  std::vector<Label> labels = rules_ ? label(block.samples.view(), *rules_)
                                     : label(block.samples.view(), std::move(statistics));
  return {std::move(block.indices), std::move(labels), std::move(block.samples)};
}

Assigner::Totals Streaming::finish() {
  require_valid_pixels(source_.layout(), stored_.count, report_.dropped);
  check_units(report_.model, source_.layout(), stored_, report_.notes);
  report_.samples = stored_.count;
  return {counts_, weighted_total(band_errors_, features_.weights())};
}

}  // namespace geocluster
