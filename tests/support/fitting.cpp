#include "geocluster/tests/support/fitting.hpp"

#include <utility>

#include "geocluster/core/reservoir.hpp"

namespace geocluster::test {

FitOptions with_k(std::size_t k, Method method) {
  FitOptions options;
  options.method = method;
  options.k = {k, k};
  return options;
}

Fit fit(SampleType type, const Table& samples, const FitOptions& options,
        const FutureDevice& device, const Table& given) {
  const std::size_t bands = samples.front().size();
  const FitPlan plan = plan_fit(options, samples.size(), bands,
                                given.empty() ? std::nullopt : std::optional(to_centers(given)));
  const SampleBlock all = TableSource(type, samples, samples.size()).read(0);
  Reservoir reservoir(type, bands, plan.drawn_size, plan.sampling_random());
  reservoir.offer(all);
  SampleStore store(all.samples.view(), device);
  return fit_clusters(
      plan, {space_of(all.samples.view()), store, std::move(reservoir).take().view(), device});
}

IsodataRules to_rules(const ClassicRules& rules) {
  return {.wanted = rules.wanted,
          .min_size = static_cast<double>(rules.min_size),
          .split_deviation = rules.max_deviation,
          .merge_distance = rules.min_distance,
          .max_merges = rules.max_merges,
          .split_offset = rules.offset};
}

}  // namespace geocluster::test
