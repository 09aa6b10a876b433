#include "geocluster/core/mafia/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/cpu/cpu_range_engine.hpp"

namespace geocluster::mafia {
namespace {

/// So that a cluster of equal values gains much, but not everything.
constexpr double kLeastVariance = 0.005;

struct Moments {
  explicit Moments(std::size_t bands) : sums(bands), squares(bands) {}

  void add(std::span<const float> row) {
    ++count;
    for (std::size_t b = 0; b < row.size(); ++b) {
      sums[b] += row[b];
      squares[b] += double{row[b]} * row[b];
    }
  }
  double mean(std::size_t band) const { return sums[band] / count; }
  double variance(std::size_t band) const {
    return std::max(0.0, squares[band] / count - mean(band) * mean(band));
  }

  double count = 0;
  std::vector<double> sums;
  std::vector<double> squares;
};

}  // namespace

Pilot::Pilot(const SampleView& samples, const std::vector<Histogram>& histograms)
    : samples_(samples), rows_(samples.count * samples.bands), blurs_(samples.bands) {
  const std::size_t bands = samples.bands;
  for (std::size_t b = 0; b < bands; ++b) {
    const Bins& bins = histograms[b].bins();
    const BinRun bulk = histograms[b].bulk();
    const std::vector<double> values = samples.values_of(b);
    for (std::size_t i = 0; i < values.size(); ++i) {
      rows_[i * bands + b] =
          static_cast<float>(std::clamp<double>(bins.position(values[i]), bulk.first, bulk.end));
    }
  }
  Moments all(bands);
  for (std::size_t i = 0; i < samples.count; ++i) all.add(row(i));
  std::vector<float> means(bands);
  std::vector<float> factors(bands);
  for (std::size_t b = 0; b < bands; ++b) {
    means[b] = static_cast<float>(all.mean(b));
    if (all.variance(b) < 1e-3) continue;
    factors[b] = static_cast<float>(1 / std::sqrt(all.variance(b)));
    // A level stands for values that are spread over its bin.
    blurs_[b] = kLeastVariance + 1 / (12 * all.variance(b));
  }
  for (std::size_t first = 0; first < rows_.size(); first += bands) {
    for (std::size_t b = 0; b < bands; ++b) {
      rows_[first + b] = (rows_[first + b] - means[b]) * factors[b];
    }
  }
}

double Pilot::score(std::span<const Rule> rules) const {
  const std::vector<Label> labels = cpu::label_by_rules(rules, samples_);
  std::vector<Moments> classes(rules.size() + 1, Moments(samples_.bands));
  for (std::size_t i = 0; i < labels.size(); ++i) classes[labels[i]].add(row(i));

  double score = 0;
  for (const Moments& own : classes) {
    if (own.count == 0) continue;
    const double share = own.count / static_cast<double>(labels.size());
    double gain = std::log(share);
    // The unclustered rest gains nothing by being compact, or a missed cluster would be no loss.
    const double least = &own == &classes.back() ? 1 : 0;
    for (std::size_t b = 0; b < samples_.bands; ++b) {
      if (blurs_[b] == 0) continue;
      const double variance = (own.variance(b) + blurs_[b]) / (1 + blurs_[b]);
      // The last term is what so few samples would gain by chance.
      gain -= std::log(std::max(least, variance)) / 2 + 2 / own.count;
    }
    score += share * gain;
  }
  return score;
}

}  // namespace geocluster::mafia
