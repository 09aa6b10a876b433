#include "geocluster/core/pairwise/nearest_medoids.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/pair_kernel.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

constexpr PointIndex kChunk = 4096;

float cost_scale_for(double largest) {
  return std::ldexp(1.0F, 30 - std::ilogb(std::max(largest, 0x1p-90)));
}

}  // namespace

void NearestMedoids::TwoNearest::offer(Cost cost, std::uint32_t position) {
  if (cost < nearest) {
    *this = {cost, nearest, position, medoid};
  } else if (cost < second) {
    *this = {nearest, cost, medoid, position};
  }
}

NearestMedoids::NearestMedoids(const Points& points, const std::vector<PointIndex>& medoids)
    : points_(&points),
      cost_scale_(cost_scale_for(points.largest())),
      medoids_(medoids),
      panel_(points.panel_of(points.indices())),
      nearest_(points.size()),
      total_weight_(points.total_weight()),
      loss_(total_weight_ * kNoMedoid) {
  for (PointIndex i = 0; i < points.size(); ++i) {
    if (points[i].weight > 0) least_weight_ = std::min<Loss>(least_weight_, points[i].weight);
  }
  if (medoids.empty()) return;
  update(0, static_cast<std::uint32_t>(medoids.size()), false);
  sharpen();
}

void NearestMedoids::add(PointIndex point) {
  medoids_.push_back(point);
  update(static_cast<std::uint32_t>(medoids_.size() - 1), 1, false);
  sharpen();
}

void NearestMedoids::replace(std::uint32_t position, PointIndex point) {
  medoids_[position] = point;
  update(position, 1, true);
  sharpen();
}

void NearestMedoids::sharpen() {
  constexpr float kLeastGain = 256;
  for (;;) {
    // No change that lowers the loss makes a point pay more than this, so costs may stop there.
    const double most = static_cast<double>(loss_ + total_weight_) /
                        static_cast<double>(least_weight_) / cost_scale_;
    const float finer = cost_scale_for(2 * most);
    if (finer / kLeastGain < cost_scale_) return;
    cost_scale_ = finer;
    std::ranges::fill(nearest_, TwoNearest());
    update(0, static_cast<std::uint32_t>(medoids_.size()), false);
  }
}

void NearestMedoids::update(std::uint32_t position, std::uint32_t count, bool replaced) {
  const PointTable table = points_->table();
  const std::vector<float> medoid_panel =
      replaced ? points_->panel_of(medoids_) : std::vector<float>();
  std::atomic<Loss> loss = 0;
  parallel_each(divide_up(points_->size(), kChunk), [&](std::size_t chunk) {
    const auto first = static_cast<PointIndex>(chunk * kChunk);
    const PointIndex end = std::min(first + kChunk, points_->size());
    std::vector<float> measured(end - first);
    std::vector<PointIndex> bereft;
    for (PointIndex i = first; replaced && i < end; ++i) {
      if (nearest_[i].medoid == position || nearest_[i].second_medoid == position) {
        bereft.push_back(i);
      }
    }
    for (std::uint32_t m = position; m < position + count; ++m) {
      cpu::measure(table, {&medoids_[m], 1}, Heading::kFromLanes, &panel_[table.in_panel(first)],
                   measured);
      for (PointIndex i = first; i < end; ++i) {
        nearest_[i].offer(to_cost(measured[i - first], cost_scale_), m);
      }
    }
    measured.resize(medoids_.size());
    for (const PointIndex i : bereft) {
      cpu::measure(table, {&i, 1}, Heading::kToLanes, medoid_panel.data(), measured);
      TwoNearest found;
      for (std::uint32_t m = 0; m < measured.size(); ++m) {
        found.offer(to_cost(measured[m], cost_scale_), m);
      }
      nearest_[i] = found;
    }
    Loss own = 0;
    for (PointIndex i = first; i < end; ++i) own += loss_of(i);
    loss += own;
  });
  loss_ = loss;
}

}  // namespace geocluster
