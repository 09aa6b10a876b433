#include "geocluster/core/choose_k.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/cpu/distance_kernel.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kScoredSamples = 32768;
constexpr std::size_t kSilhouetteSamples = 4096;
constexpr std::size_t kRestartsPerCandidate = 8;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Labels = std::vector<Label>;

double davies_bouldin(const SampleSpace& space, const SampleView& sample, const Labels& labels,
                      const Tally& tally, const Centers& means) {
  const std::vector<double> distances = own_distances(sample, labels, means, space.weights());
  std::vector<double> radii(means.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    radii[labels[i]] += std::sqrt(distances[i]) / static_cast<double>(tally.count(labels[i]));
  }
  double sum = 0;
  for (std::size_t i = 0; i < means.size(); ++i) {
    double worst = 0;
    for (std::size_t j = 0; j < means.size(); ++j) {
      const double gap = std::sqrt(space.distance(means[i], means[j]));
      if (gap > 0) worst = std::max(worst, (radii[i] + radii[j]) / gap);
    }
    sum += worst;
  }
  return sum / static_cast<double>(means.size());
}

/// All but the silhouette. Leaves each sample's cluster in `labels`.
Candidate score(const SampleSpace& space, const SampleView& sample, Centers centers,
                Labels& labels) {
  SampleStore store(sample, already_started(cpu::make_device()));
  store.begin_pass(space, centers);
  labels = store.labels(0).labels;
  const Tally& tally = store.end_pass();
  tally.move_to_means(space, centers);

  const auto n = static_cast<double>(sample.count);
  const auto k = static_cast<double>(centers.size());
  const double within = tally.squared_error(space, centers) / n;
  const double between = space.total_variance() - within;
  return {.k = centers.size(),
          .mean_squared_error = within,
          .calinski_harabasz = within > 0 ? between / (k - 1) / (within / (n - k)) : kInfinity,
          .davies_bouldin = davies_bouldin(space, sample, labels, tally, centers)};
}

/// Of one sample, given its summed distance to each cluster.
double silhouette(std::span<const double> sums, std::span<const double> sizes, Label own) {
  const double inside = sums[own] / (sizes[own] - 1);
  double outside = kInfinity;
  for (std::size_t j = 0; j < sums.size(); ++j) {
    if (j != own && sizes[j] > 0) outside = std::min(outside, sums[j] / sizes[j]);
  }
  if (sizes[own] == 1 || outside == kInfinity || outside == inside) return 0;
  return (outside - inside) / std::max(inside, outside);
}

/// Each distance is computed once, for all the candidates.
void add_silhouettes(const SampleSpace& space, const SampleView& sample,
                     const std::vector<Labels>& labels, std::vector<Candidate>& candidates,
                     const Progress& progress) {
  const std::size_t n = sample.count;
  const std::size_t count = candidates.size();
  // Every cluster of every candidate has a place in one array.
  std::vector<std::size_t> first(count + 1);
  for (std::size_t c = 0; c < count; ++c) first[c + 1] = first[c] + candidates[c].k;
  std::vector<std::uint32_t> places(n * count);
  std::vector<double> sizes(first.back());
  for (std::size_t c = 0; c < count; ++c) {
    for (std::size_t i = 0; i < n; ++i) {
      places[i * count + c] = static_cast<std::uint32_t>(first[c] + labels[c][i]);
      sizes[first[c] + labels[c][i]] += 1;
    }
  }

  const std::vector<double> unbounded(n, kInfinity);
  std::vector<double> scores(n * count);
  parallel_each(n, [&](std::size_t i) {
    progress.poll();
    std::vector<double> distances(n);
    cpu::lower_distances(space, sample, sample.at(i), unbounded.data(), distances.data());
    std::vector<double> sums(sizes.size());
    for (std::size_t other = 0; other < n; ++other) {
      const double distance = std::sqrt(distances[other]);
      for (std::size_t c = 0; c < count; ++c) sums[places[other * count + c]] += distance;
    }
    for (std::size_t c = 0; c < count; ++c) {
      const std::size_t k = candidates[c].k;
      scores[i * count + c] = silhouette({&sums[first[c]], k}, {&sizes[first[c]], k}, labels[c][i]);
    }
  });
  for (std::size_t c = 0; c < count; ++c) {
    for (std::size_t i = 0; i < n; ++i) candidates[c].silhouette += scores[i * count + c];
    candidates[c].silhouette /= static_cast<double>(n);
  }
}

}  // namespace

std::vector<Candidate> score_clusterings(const SampleSpace& space, const SampleView& sample,
                                         std::span<const Centers> clusterings,
                                         const Progress& progress) {
  std::vector<Candidate> candidates(clusterings.size());
  std::vector<Labels> labels(clusterings.size());
  parallel_each(clusterings.size(), [&](std::size_t c) {
    candidates[c] = score(space, sample, clusterings[c], labels[c]);
    labels[c].resize(std::min(sample.count, kSilhouetteSamples));
    labels[c].shrink_to_fit();
  });
  add_silhouettes(space, sample.slice(0, kSilhouetteSamples), labels, candidates, progress);
  return candidates;
}

KChoice choose_k(const FitPlan& plan, const SampleSpace& space, const SampleView& sample,
                 const FutureDevice& device, const Progress& progress) {
  const SampleView part = sample.slice(0, kScoredSamples);
  const SampleSpace own = space.of(part);
  const std::vector<FitOfK> clusterings =
      fit_each_k(plan, plan.k, plan.options.restarts.value_or(kRestartsPerCandidate), own, part,
                 device, progress);
  std::vector<Centers> centers(clusterings.size());
  std::ranges::transform(clusterings, centers.begin(), &FitOfK::centers);
  const std::vector<Candidate> candidates =
      score_clusterings(own, part, centers, progress.part(1, 1));

  std::size_t best = 0;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    const bool better = candidates[c].silhouette > candidates[best].silhouette;
    if (clusterings[c].distinct || (better && !clusterings[c].finer_than_values)) best = c;
  }
  return {plan.k.low + best, candidates};
}

const Candidate& elbow_of(std::span<const Candidate> candidates) {
  const double fall = candidates.front().mean_squared_error - candidates.back().mean_squared_error;
  const auto steps = static_cast<double>(candidates.size() - 1);
  return *std::ranges::min_element(candidates, {}, [&](const Candidate& candidate) {
    return candidate.mean_squared_error * steps + fall * static_cast<double>(candidate.k);
  });
}

}  // namespace geocluster
