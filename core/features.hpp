#pragma once

#include <span>
#include <vector>

#include "geocluster/core/metric.hpp"
#include "geocluster/core/pairwise/points.hpp"
#include "geocluster/core/sample_store.hpp"
#include "geocluster/core/scaling.hpp"

namespace geocluster {

using Matrix = std::vector<std::vector<double>>;

/// How values in input units become features. It holds for any raster with the same bands.
struct Preprocessing {
  std::vector<double> weights;       ///< Of each band's term in the metric. All are positive.
  std::vector<double> deviations{};  ///< Divisors; empty unless the bands are scaled.
  Metric metric = Metric::kEuclidean;
  /// Principal axes of the weighted and standardized bands, one per row; empty without PCA.
  Matrix axes{};
  std::vector<double> origin{};  ///< Of those axes.
  bool by_range = false;         ///< The divisors are ranges.
  /// The bands are a place on the globe: stored, a vector of length 1.
  bool on_sphere = false;
  std::vector<bool> categorical{};  ///< For each band, or empty if none holds categories.

  /// Whether features differ from the bands by more than a factor each.
  bool projects() const { return metric == Metric::kAngle || !axes.empty(); }
  bool has_directions() const { return metric == Metric::kAngle || on_sphere; }
  ScaleMode scale() const;
  std::size_t feature_count() const { return axes.empty() ? weights.size() : axes.size(); }
  /// What a band is multiplied by, before any projection.
  double factor(std::size_t band) const;
};

/// With every weight 1. Gower's distance always scales by range.
Preprocessing choose_scaling(ScaleMode mode, Metric metric, const Statistics& statistics,
                             const std::vector<BandUnits>& units);

/// A preprocessing, applied to the stored values of one source. Back ends see those values with a
/// weight for each band or, if it projects, float32 features.
///
/// A model keeps its centres in input units or, if it projects, as features.
class Features {
 public:
  Features(Preprocessing preprocessing, std::vector<BandUnits> units);

  const Preprocessing& preprocessing() const { return preprocessing_; }
  const std::vector<BandUnits>& units() const { return units_; }
  bool projects() const { return preprocessing_.projects(); }

  /// For bands in one unit these are 1, so that they are compared with no rounding at all.
  const std::vector<double>& weights() const { return weights_; }
  /// Turns a distance by weights() into squared input units, or deviations if standardized.
  double distance_unit() const { return distance_unit_; }
  SampleSpace space(SampleType type, Statistics statistics) const;
  Measure measure() const;

  /// Only if it projects().
  SampleBuffer project(const SampleView& stored) const;

  /// Each of these gives a point, or a covariance, as back ends see it.
  std::vector<double> from_stored(std::span<const double> point) const;
  Centers from_stored(const Centers& centers) const;
  std::vector<double> from_input(std::span<const double> point) const;
  std::vector<double> from_model(std::span<const double> center) const;
  /// Not for the angle.
  Matrix covariance_from_input(const Matrix& covariance) const;

  std::vector<double> to_model(std::span<const double> center) const;

 private:
  Preprocessing preprocessing_;
  std::vector<BandUnits> units_;
  std::vector<double> weights_;
  double distance_unit_ = 1;
  /// A projection starts from (stored - origin_) x factors_.
  std::vector<double> origin_;
  std::vector<double> factors_;
};

/// The features of stored samples, computed whenever a block is read.
class ProjectedSource final : public SampleSource {
 public:
  /// Both must outlive it.
  ProjectedSource(const SampleStore& stored, const Features& features)
      : stored_(stored), features_(features) {}

  std::size_t block_count() const override { return stored_.block_count(); }
  SampleBlock read(std::size_t block) const override;

 private:
  const SampleStore& stored_;
  const Features& features_;
};

}  // namespace geocluster
