#pragma once

#include <span>
#include <vector>

#include "geocluster/core/centers.hpp"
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

  /// `statistics` describe at least one sample, and `weights` are positive. Samples that are
  /// `directions` have length 1, and so have their centres.
  SampleSpace(SampleType type, Statistics statistics, const std::vector<double>& weights,
              bool directions = false);

  /// The same distance over other samples.
  SampleSpace of(const SampleView& samples) const;
  /// The same, with passes that also sum each cluster's squares.
  SampleSpace with_squares() const;

  double distance(std::span<const double> a, std::span<const double> b) const;
  /// The mean distance of the samples from their mean.
  double total_variance() const;
  std::vector<double> weights() const;
  bool holds_directions() const { return directions_; }
  SampleType type() const { return type_; }
  const Statistics& statistics() const { return statistics_; }
  const std::vector<Band>& bands() const { return bands_; }

  /// Fixed-point columns that hold the sum of any one band exactly.
  int columns() const { return columns_; }
  /// Likewise for its squares; 0 unless with_squares() asked for them.
  int square_columns() const { return keeps_squares_ ? square_columns_ : 0; }
  /// The most that both together can be for samples of `type`.
  static int max_columns(SampleType type, bool with_squares);

 private:
  SampleType type_;
  Statistics statistics_;
  std::vector<Band> bands_;
  bool directions_;
  int columns_ = 1;
  int square_columns_;
  bool keeps_squares_ = false;
};

/// The distance from each sample to the centre that its label names.
std::vector<double> own_distances(const SampleView& samples, std::span<const Label> labels,
                                  const Centers& centers, std::span<const double> weights);

}  // namespace geocluster
