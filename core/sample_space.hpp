#pragma once

#include <vector>

#include "geocluster/core/samples.hpp"
#include "geocluster/core/statistics.hpp"

namespace geocluster {

/// What a pass must know of a set of samples: how to weigh its bands, and how to add them up.
class SampleSpace {
 public:
  struct Band {
    double weight = 1;  ///< The distance is the sum over bands of weight x (x - c)^2.
    double mean = 0;
    int unit = 0;  ///< The first column of this band's sums counts 2^unit.
  };

  /// `statistics` describe at least one sample, and `weights` are positive.
  SampleSpace(SampleType type, Statistics statistics, const std::vector<double>& weights);

  /// The same distance over other samples.
  SampleSpace of(const SampleView& samples) const;

  SampleType type() const { return type_; }
  const Statistics& statistics() const { return statistics_; }
  const std::vector<Band>& bands() const { return bands_; }

  /// Fixed-point columns that hold the sum of any one band exactly.
  int columns() const { return columns_; }
  /// The most that columns() can be for samples of `type`.
  static int max_columns(SampleType type);

 private:
  SampleType type_;
  Statistics statistics_;
  std::vector<Band> bands_;
  int columns_ = 1;
};

}  // namespace geocluster
