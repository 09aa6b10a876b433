#pragma once

#include <limits>
#include <vector>

#include "geocluster/core/pairwise/points.hpp"

namespace geocluster {

/// A set of medoids, and each point's two nearest among them.
class NearestMedoids {
 public:
  struct TwoNearest {
    Cost nearest = kNoMedoid;
    Cost second = kNoMedoid;
    std::uint32_t medoid = 0;  ///< The nearest one's position in medoids().
    std::uint32_t second_medoid = 0;

    void offer(Cost cost, std::uint32_t position);
  };

  /// `points` must outlive it.
  explicit NearestMedoids(const Points& points, const std::vector<PointIndex>& medoids = {});

  void add(PointIndex point);
  void replace(std::uint32_t position, PointIndex point);

  const Points& points() const { return *points_; }
  const std::vector<PointIndex>& medoids() const { return medoids_; }
  const TwoNearest& operator[](PointIndex point) const { return nearest_[point]; }
  Loss loss_of(PointIndex point) const {
    return Loss{(*points_)[point].weight} * nearest_[point].nearest;
  }
  Loss loss() const { return loss_; }
  /// The same as a dissimilarity.
  double real_loss() const { return static_cast<double>(loss_) / cost_scale_; }
  /// The cost of a dissimilarity of 1. It rises once the medoids leave far less loss than the
  /// largest dissimilarity, so that an outlier does not round the rest away.
  float cost_scale() const { return cost_scale_; }

 private:
  /// Brings each point up to date with `count` medoids from `position`.
  void update(std::uint32_t position, std::uint32_t count, bool replaced);
  void sharpen();

  const Points* points_;
  float cost_scale_;
  std::vector<PointIndex> medoids_;
  std::vector<float> panel_;  ///< Of all points.
  std::vector<TwoNearest> nearest_;
  Loss total_weight_;
  Loss least_weight_ = std::numeric_limits<Loss>::max();  ///< That is not 0.
  Loss loss_;
};

}  // namespace geocluster
