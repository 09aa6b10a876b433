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
  const double allowed_changes = rule.tolerance * static_cast<double>(space.statistics().count);

  LloydResult result;
  const Tally* tally = &store.assign(space, centers, progress);
  while (!result.converged && result.changes.size() < rule.max_iterations) {
    result.changes.push_back(tally->changed());
    tally->move_to_means(space, centers);
    const bool reseeded = reseed(*tally);
    result.converged = !reseeded && static_cast<double>(tally->changed()) <= allowed_changes;
    tally = &store.assign(space, centers, progress);

    // The number of iterations is not known ahead, so the meter slows as they add up.
    const auto done = static_cast<double>(result.changes.size());
    progress.report(done / (done + 4));
  }
  // The last assignment can empty a cluster too. Each round lowers the error, so this ends.
  while (rule.max_iterations > 0 && reseed(*tally)) tally = &store.assign(space, centers, progress);

  result.squared_error = tally->squared_error(space, centers);
  result.centers = std::move(centers);
  return result;
}

}  // namespace geocluster
