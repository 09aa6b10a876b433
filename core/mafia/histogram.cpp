#include "geocluster/core/mafia/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace geocluster::mafia {
namespace {

constexpr std::size_t kProbeSize = 2048;
constexpr double kTailShare = 0.002;

/// The distance between the levels that the `sorted` values come in, or 0 if they seldom repeat.
double level_step(const std::vector<double>& sorted) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] > sorted[i - 1]) gaps.push_back(sorted[i] - sorted[i - 1]);
  }
  if (gaps.empty() || 10 * (gaps.size() + 1) > 9 * sorted.size()) return 0;
  std::ranges::sort(gaps);
  // Wider ones skip levels. The mean of the rest also suits levels that were stretched unevenly.
  const auto wider = std::ranges::upper_bound(gaps, 1.55 * gaps[(gaps.size() - 1) / 2]);
  const double step =
      std::accumulate(gaps.begin(), wider, 0.0) / static_cast<double>(wider - gaps.begin());
  double steps = 0;
  for (const double gap : gaps) steps += std::round(gap / step);
  return (sorted.back() - sorted.front()) / steps;
}

/// The band's extremes, unless they lie farther from the rest than those spread.
std::pair<double, double> without_outliers(const std::vector<double>& sorted,
                                           const BandStatistics& all) {
  const std::size_t tail = sorted.size() / 200;
  const double spread = sorted[sorted.size() - 1 - tail] - sorted[tail];
  const double low_fence = sorted[tail] - spread;
  const double high_fence = sorted[sorted.size() - 1 - tail] + spread;
  return {all.min >= low_fence ? all.min : *std::ranges::lower_bound(sorted, low_fence),
          all.max <= high_fence ? all.max : *(std::ranges::upper_bound(sorted, high_fence) - 1)};
}

}  // namespace

Binning::Binning(const SampleView& drawn, std::uint32_t band, const BandStatistics& all,
                 std::uint32_t wanted, bool skips_outliers)
    : band_(band), least_(all.min), most_(all.max) {
  std::vector<double> sorted = drawn.slice(0, kProbeSize).values_of(band);
  std::ranges::sort(sorted);
  if (skips_outliers) std::tie(least_, most_) = without_outliers(sorted, all);
  const double span = most_ - least_;
  if (span < 1 / kMaxMagnitude) return;

  // The values decide, and not their type, which differs between copies of a file.
  const auto is_whole = [](double value) { return value == std::trunc(value); };
  const bool are_whole = is_whole(span) && std::ranges::all_of(sorted, is_whole);
  const double step = std::max(level_step(sorted), are_whole ? 1.0 : 0.0);
  if (step < span * 1e-9) {
    // The factor brings the largest value into the last bin.
    bins_ = {least_, wanted / span * (1 - 1e-12), wanted};
    digit_ = static_cast<int>(std::floor(std::log10(span / wanted / 5)));
    return;
  }
  const double levels = std::round(span / step) + 1;
  const double per_bin = std::max(1.0, std::floor(levels / wanted));
  bins_ = {least_ - step / 2, 1 / (per_bin * step),
           static_cast<std::uint32_t>(std::ceil(levels / per_bin))};
  // An edge lies halfway between two levels. Only a whole number may be rounded onto the upper one.
  digit_ = static_cast<int>(std::floor(std::log10(0.8 * step)));
  if (step >= 1) digit_ = std::max(digit_, 0);
}

double Binning::edge(std::uint32_t bin) const {
  // Dividing by a whole power of ten gives the double that is nearest to the decimal.
  const double power = std::pow(10.0, std::abs(digit_));
  const auto decimal = [&](double units) { return digit_ < 0 ? units / power : units * power; };
  const double exact = bins_.origin + bin / bins_.per_unit;
  const double units = std::floor((digit_ < 0 ? exact * power : exact / power) + 0.501);
  const double rounded = decimal(units);
  if (bin == 0 && rounded > least_) return std::min(decimal(units - 1), least_);
  if (bin == bins_.count && rounded <= most_) {
    return std::max(decimal(units + 1), std::nextafter(most_, INFINITY));
  }
  return rounded;
}

Histogram::Histogram(const Binning& binning, Counts counts) : Binning(binning), below_{0} {
  for (const auto& count : counts.first(bins().count)) below_.push_back(below_.back() + count);
}

BinRun Histogram::bulk() const {
  const auto tail = static_cast<std::uint64_t>(kTailShare * count(all()));
  const auto first = std::ranges::upper_bound(below_, tail) - 1;
  const auto end = std::max(first, std::ranges::lower_bound(below_, below_.back() - tail));
  return {static_cast<std::uint32_t>(first - below_.begin()),
          static_cast<std::uint32_t>(end - below_.begin())};
}

std::vector<Histogram> measure_histograms(SampleStore& store, const std::vector<Binning>& binnings,
                                          const Progress& progress) {
  std::vector<Bins> bins(binnings.size());
  std::ranges::transform(binnings, bins.begin(), &Binning::bins);
  const std::size_t stretch = std::ranges::max(bins, {}, &Bins::count).count;
  std::vector<std::atomic<std::uint64_t>> counts(bins.size() * stretch);
  store.measure([&](RangeEngine& engine,
                    const PlacedSamples& block) { engine.add_histograms(block, bins, counts); },
                progress);
  std::vector<Histogram> histograms;
  histograms.reserve(bins.size());
  for (std::size_t b = 0; b < bins.size(); ++b) {
    histograms.emplace_back(binnings[b], Counts(counts).subspan(b * stretch));
  }
  return histograms;
}

bool Chance::rules_out(double count, double expected) const {
  if (count <= expected) return false;
  // Chernoff's bound on a Poisson count is exp(-surprise). Each band offers about 100 places.
  const double surprise = count * std::log(count / expected) - (count - expected);
  return independence * surprise > std::log(1e4 * static_cast<double>(bands));
}

}  // namespace geocluster::mafia
