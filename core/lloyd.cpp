#include "geocluster/core/lloyd.hpp"

#include <utility>

#include "geocluster/core/empty_clusters.hpp"

namespace geocluster {

LloydResult lloyd(SampleStore& store, const SampleSpace& space, Centers centers, std::size_t k,
                  const StoppingRule& rule, const Progress& progress) {
  // Returns whether it changed the centres.
  const auto reseed = [&](const Tally& tally) {
    if (occupied_clusters(tally, centers.size()) == k) return false;
    const Centers before = centers;
    centers = reseed_empty_clusters(store, space, tally, before, k, progress);
    return centers != before;
  };

  LloydResult result;
  const Tally* tally = &store.assign(space, centers, progress);
  while (!result.converged && result.changes.size() < rule.max_iterations) {
    result.changes.push_back(tally->changed());
    tally->move_to_means(space, centers);
    const bool reseeded = reseed(*tally);
    result.converged = !reseeded && rule.is_met(space, tally->changed());
    tally = &store.assign(space, centers, progress);
    progress.report_step(result.changes.size());
  }
  // The last assignment can empty a cluster too. Each round lowers the error, so this ends.
  while (rule.max_iterations > 0 && reseed(*tally)) tally = &store.assign(space, centers, progress);

  result.squared_error = tally->squared_error(space, centers);
  result.centers = std::move(centers);
  return result;
}

}  // namespace geocluster
