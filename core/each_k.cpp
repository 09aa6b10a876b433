#include "geocluster/core/each_k.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace geocluster {
namespace {

constexpr double kDistinctGain = 3;
// In rounding errors: that of clusters two whole numbers wide.
constexpr double kLevelsError = 4;

/// The squared error of rounding `sample` to whole numbers, if it was.
double rounding_error(const SampleSpace& space, const SampleView& sample) {
  double error = 0;
  for (const SampleSpace::Band& band : space.bands()) error += band.weight / 12;
  return holds_integers(sample.type) ? error * static_cast<double>(sample.count) : 0;
}

}  // namespace

std::vector<FitOfK> fit_each_k(const FitPlan& plan, ClassRange range, std::size_t most_restarts,
                               const SampleSpace& space, const SampleView& sample,
                               const FutureDevice& device, const Progress& progress) {
  const double rounding = rounding_error(space, sample);
  double least_error = std::numeric_limits<double>::infinity();
  std::vector<FitOfK> clusterings;
  for (std::size_t k = range.low - 1; k <= range.high; ++k) {
    SearchPlan search = plan.search(k, sample.count, sample.bands);
    search.restarts = std::min(search.restarts, most_restarts);
    LloydResult result = search_centers(search, space, sample, device, progress.part(0, 0));
    if (result.centers.size() < k) break;
    const double error = result.squared_error;
    if (k >= range.low) {
      clusterings.push_back({std::move(result.centers),
                             least_error > kDistinctGain * (error + rounding),
                             error < kLevelsError * rounding});
    }
    least_error = std::min(least_error, error);
    progress.report(static_cast<double>(k) / static_cast<double>(range.high));
  }
  return clusterings;
}

}  // namespace geocluster
