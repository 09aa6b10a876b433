#include "geocluster/core/pairwise/exemplars.hpp"

#include <algorithm>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/pair_kernel.hpp"
#include "geocluster/core/pairwise/nearest_medoids.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

PointIndex best_member(const Points& points, std::span<const double> preferences,
                       std::span<const PointIndex> members, const Progress& progress) {
  constexpr std::size_t kPerTask = 256;
  // Taken from the highest, since a huge preference would round the rest away.
  const double highest =
      preferences[std::ranges::max(members, {}, [&](PointIndex i) { return preferences[i]; })];
  std::vector<double> net(members.size());
  parallel_each(divide_up(members.size(), kPerTask), [&](std::size_t task) {
    progress.poll();
    const std::size_t first = task * kPerTask;
    const auto candidates = members.subspan(first, std::min(kPerTask, members.size() - first));
    const std::vector<float> panel = points.panel_of(candidates);
    std::vector<float> measured(candidates.size());
    for (std::size_t c = 0; c < candidates.size(); ++c) {
      net[first + c] = preferences[candidates[c]] - highest;
    }
    for (const PointIndex member : members) {
      cpu::measure(points.table(), {&member, 1}, Heading::kToLanes, panel.data(), measured);
      const double weight = points[member].weight;
      for (std::size_t c = 0; c < measured.size(); ++c) net[first + c] -= weight * measured[c];
    }
  });
  return members[static_cast<std::size_t>(std::ranges::max_element(net) - net.begin())];
}

}  // namespace

double net_similarity(const Points& points, std::span<const double> preferences,
                      const std::vector<PointIndex>& exemplars) {
  double net = -NearestMedoids(points, exemplars).real_loss();
  for (const PointIndex exemplar : exemplars) net += preferences[exemplar];
  return net;
}

std::vector<std::uint32_t> nearest_exemplars(const Points& points,
                                             const std::vector<PointIndex>& exemplars) {
  const NearestMedoids nearest(points, exemplars);
  std::vector<std::uint32_t> labels(points.size());
  for (PointIndex i = 0; i < points.size(); ++i) labels[i] = nearest[i].medoid;
  for (std::uint32_t j = 0; j < exemplars.size(); ++j) labels[exemplars[j]] = j;
  return labels;
}

std::vector<PointIndex> greedy_exemplars(const Points& points, std::span<const double> preferences,
                                         PointIndex first, const Progress& progress) {
  const std::vector<PointIndex> all = points.indices();
  NearestMedoids nearest(points, {first});
  double paid = 0;
  double least = nearest.real_loss();
  std::size_t best_count = 1;
  while (nearest.loss() > 0 && paid < least) {
    progress.poll();
    nearest.add(std::ranges::max(all, {}, [&](PointIndex i) { return nearest.loss_of(i); }));
    paid -= preferences[nearest.medoids().back()];
    if (paid + nearest.real_loss() >= least) continue;
    least = paid + nearest.real_loss();
    best_count = nearest.medoids().size();
  }
  std::vector<PointIndex> best = nearest.medoids();
  best.resize(best_count);
  return best;
}

std::vector<PointIndex> best_members(const Points& points, std::span<const double> preferences,
                                     const std::vector<PointIndex>& exemplars,
                                     const Progress& progress) {
  const std::vector<std::uint32_t> labels = nearest_exemplars(points, exemplars);
  std::vector<std::vector<PointIndex>> clusters(exemplars.size());
  for (PointIndex i = 0; i < points.size(); ++i) clusters[labels[i]].push_back(i);

  std::vector<PointIndex> best(clusters.size());
  parallel_each(clusters.size(), [&](std::size_t j) {
    best[j] = best_member(points, preferences, clusters[j], progress);
  });
  std::ranges::sort(best);
  return best;
}

}  // namespace geocluster
