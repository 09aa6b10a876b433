#pragma once

#include <span>
#include <vector>

#include "geocluster/core/mafia/histogram.hpp"

namespace geocluster::mafia {

/// Random samples, on which sets of rules are compared.
class Pilot {
 public:
  /// `samples` must outlive it.
  Pilot(const SampleView& samples, const std::vector<Histogram>& histograms);

  const SampleView& samples() const { return samples_; }
  /// One sample's values as standard scores, with the thin tails pulled in.
  std::span<const float> row(std::size_t i) const {
    return std::span(rows_).subspan(i * samples_.bands, samples_.bands);
  }

  /// How much better the samples are described if each cluster has its own mean and deviation in
  /// every band, less the cost of naming their clusters, in nats per sample. Cutting a uniform or a
  /// normal cloud in two gains nothing.
  double score(std::span<const Rule> rules) const;

 private:
  SampleView samples_;
  std::vector<float> rows_;
  std::vector<double> blurs_;  ///< Added to each band's variances; 0 if it is constant.
};

}  // namespace geocluster::mafia
