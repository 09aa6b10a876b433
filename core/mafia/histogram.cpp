#include "geocluster/core/mafia/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace geocluster::mafia {
namespace {

constexpr std::size_t kProbeSize = 2048;
/// So few different values are flat classes rather than the levels of a scale.
constexpr std::size_t kMostFlatValues = 24;
constexpr double kTailShare = 0.002;

/// The distance between the levels that the `sorted` values come in, or 0 if they seldom repeat.
double level_step(const std::vector<double>& sorted) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] > sorted[i - 1]) gaps.push_back(sorted[i] - sorted[i - 1]);
  }
  if (gaps.size() < kMostFlatValues || 10 * (gaps.size() + 1) > 9 * sorted.size()) return 0;
  std::ranges::sort(gaps);
  // Wider ones skip levels. The mean of the rest also suits levels that were stretched unevenly.
  const auto wider = std::ranges::upper_bound(gaps, 1.55 * gaps[(gaps.size() - 1) / 2]);
  const double step =
      std::accumulate(gaps.begin(), wider, 0.0) / static_cast<double>(wider - gaps.begin());
  double steps = 0;
  for (const double gap : gaps) steps += std::round(gap / step);
  return (sorted.back() - sorted.front()) / steps;
}

/// Drops a value such as -9999 that lies alone and far from the rest, however often it occurs.
void drop_fill(std::vector<double>& sorted) {
  const auto first = std::ranges::upper_bound(sorted, sorted.front());
  const auto end = std::ranges::lower_bound(sorted, sorted.back());
  if (end - first < 2) return;
  const auto is_fill = [](double value, double nearest, double farthest) {
    return (value <= -999 || value >= 9999) &&
           std::abs(value - nearest) > 4 * std::abs(farthest - nearest);
  };
  const bool is_low = is_fill(sorted.front(), *first, *(end - 1));
  const bool is_high = is_fill(sorted.back(), *(end - 1), *first);
  if (*first < *(end - 1)) sorted = {is_low ? first : sorted.begin(), is_high ? end : sorted.end()};
}

/// The band's extremes, but for the few values that lie beyond a wide gap.
std::pair<double, double> without_strays(const std::vector<double>& sorted,
                                         const BandStatistics& all) {
  const auto tail = std::ssize(sorted) < 50 ? 0 : 1 + std::ssize(sorted) / 200;
  const double widest = (sorted.rbegin()[tail] - sorted.begin()[tail]) / 8;
  if (widest == 0) return {all.min, all.max};
  const auto is_gap = [&](double a, double b) { return std::abs(a - b) > widest; };
  const auto outermost = [&](const auto& from, const auto& end, double extreme) {
    const auto last = std::min(std::adjacent_find(from, end, is_gap), end - 1);
    return is_gap(*last, extreme) ? *last : extreme;
  };
  return {outermost(sorted.rend() - 1 - tail, sorted.rend(), all.min),
          outermost(sorted.end() - 1 - tail, sorted.end(), all.max)};
}

}  // namespace

Binning::Binning(const SampleView& drawn, std::uint32_t band, const BandStatistics& all,
                 std::uint32_t wanted, bool skips_outliers)
    : band_(band), least_(all.min), most_(all.max) {
  std::vector<double> sorted = drawn.slice(0, kProbeSize).values_of(band);
  std::ranges::sort(sorted);
  if (skips_outliers) {
    drop_fill(sorted);
    std::tie(least_, most_) = without_strays(sorted, all);
  }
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
  if (bin == 0) {
    return std::clamp(rounded > least_ ? decimal(units - 1) : rounded, std::floor(least_), least_);
  }
  if (bin < bins_.count) return rounded;
  const double beyond =
      std::min(rounded <= most_ ? decimal(units + 1) : rounded, std::floor(most_) + 1);
  return std::max(beyond, std::nextafter(most_, INFINITY));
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
