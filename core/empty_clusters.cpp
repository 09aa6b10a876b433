#include "geocluster/core/empty_clusters.hpp"

#include <iterator>
#include <mutex>
#include <set>
#include <utility>

namespace geocluster {
namespace {

/// The samples with the greatest distances. Ties are settled by value, so equal samples count once
/// and the order of arrival does not matter.
class Farthest {
 public:
  explicit Farthest(std::size_t wanted) : wanted_(wanted) {}

  /// Returns the distance below which further offers are pointless. Thread-safe.
  double offer(double distance, std::vector<double> values) {
    const std::scoped_lock lock(mutex_);
    found_.emplace(-distance, std::move(values));
    if (found_.size() > wanted_) found_.erase(std::prev(found_.end()));
    return found_.size() == wanted_ ? -found_.rbegin()->first : 0;
  }

  /// Farthest first.
  void append_to(Centers& centers) const {
    for (const auto& sample : found_) centers.push_back(sample.second);
  }

 private:
  std::size_t wanted_;
  std::mutex mutex_;
  std::set<std::pair<double, std::vector<double>>> found_;
};

Centers farthest_samples(const SampleStore& store, const SampleSpace& space, const Centers& centers,
                         std::size_t wanted, const Progress& progress) {
  const auto pass = store.device().begin_pass(space, centers);
  Farthest farthest(wanted);
  store.for_each_block([&](const SampleView& samples) {
    progress.poll();
    if (samples.count == 0) return;
    std::vector<Label> labels(samples.count);
    pass->assign(samples, labels, PassKind::kLabelOnly);
    const std::vector<double> distances = own_distances(samples, labels, centers, space.weights());
    double bar = 0;
    for (std::size_t i = 0; i < samples.count; ++i) {
      if (distances[i] > 0 && distances[i] >= bar) {
        bar = farthest.offer(distances[i], samples.at(i));
      }
    }
  });
  Centers found(centers.bands());
  farthest.append_to(found);
  return found;
}

}  // namespace

std::size_t occupied_clusters(const Tally& tally, std::size_t clusters) {
  std::size_t occupied = 0;
  for (std::size_t j = 0; j < clusters; ++j) occupied += tally.count(j) > 0 ? 1U : 0U;
  return occupied;
}

Centers reseed_empty_clusters(const SampleStore& store, const SampleSpace& space,
                              const Tally& tally, const Centers& centers, std::size_t k,
                              const Progress& progress) {
  Centers occupied = centers;
  occupied.erase_if([&](std::size_t j) { return tally.count(j) == 0; });
  if (tally.squared_error(space, centers) == 0) return occupied;

  const Centers spare = farthest_samples(store, space, occupied, k - occupied.size(), progress);
  Centers reseeded(centers.bands());
  std::size_t used = 0;
  for (std::size_t j = 0; j < k; ++j) {
    if (j < centers.size() && tally.count(j) > 0) {
      reseeded.push_back(centers[j]);
    } else if (used < spare.size()) {
      reseeded.push_back(spare[used++]);
    }
  }
  return reseeded;
}

}  // namespace geocluster
