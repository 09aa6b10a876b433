#include "geocluster/core/pairwise/preference.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "geocluster/core/cpu/pair_kernel.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostInQuantile = 8192;
constexpr std::size_t kMostRuns = 20;

/// Finds dissimilarities by rank without storing them: first their high 16 bits, then the low.
class Ranking {
 public:
  Ranking(const Points& points, Progress progress)
      : points_(points), panel_(points.panel_of(points.indices())), progress_(std::move(progress)) {
    high_ = count([](std::uint32_t bits) { return bits >> kHalf; });
    // A sample makes no pair with itself.
    for (PointIndex i = 0; i < points.size(); ++i) high_[0] -= points[i].repeats;
    if (const DistanceTable* table = points.lookup()) {
      high_.resize(std::bit_cast<std::uint32_t>(table->unreachable) >> kHalf);
    }
  }

  std::uint64_t pairs() const {
    return std::accumulate(high_.begin(), high_.end(), std::uint64_t{0});
  }
  std::uint64_t zeros() const { return high_[0]; }

  /// From 0. Between two ranks it is interpolated.
  double at(double rank) const {
    const double below = std::floor(rank);
    const double low = at_whole(static_cast<std::uint64_t>(below));
    return rank == below
               ? low
               : std::lerp(low, at_whole(static_cast<std::uint64_t>(below) + 1), rank - below);
  }

 private:
  static constexpr std::uint32_t kHalf = 16;
  static constexpr std::uint32_t kBins = 1U << kHalf;
  using Histogram = std::vector<std::uint64_t>;

  /// Of all pairs, by `bin_of` their bits. Bins from kBins up are not counted.
  template <typename BinOf>
  Histogram count(const BinOf& bin_of) const {
    tbb::enumerable_thread_specific<Histogram> parts(kBins);
    parallel_each(points_.size(), [&](std::size_t row) {
      progress_.poll();
      const auto from = static_cast<PointIndex>(row);
      std::vector<float> measured(points_.size());
      cpu::measure(points_.table(), {&from, 1}, Heading::kToLanes, panel_.data(), measured);
      Histogram& own = parts.local();
      const std::uint64_t repeats = points_[from].repeats;
      for (PointIndex to = 0; to < measured.size(); ++to) {
        const std::uint32_t bin = bin_of(std::bit_cast<std::uint32_t>(measured[to]));
        if (bin < kBins) own[bin] += repeats * points_[to].repeats;
      }
    });
    Histogram all(kBins);
    for (const Histogram& part : parts) std::ranges::transform(all, part, all.begin(), std::plus());
    return all;
  }

  /// Leaves `rank` holding the rank within the bin.
  static std::uint32_t locate(const Histogram& histogram, std::uint64_t& rank) {
    std::uint32_t bin = 0;
    while (rank >= histogram[bin]) rank -= histogram[bin++];
    return bin;
  }

  double at_whole(std::uint64_t rank) const {
    const std::uint32_t high = locate(high_, rank) << kHalf;
    if (high == 0) return 0;
    const Histogram low = count([high](std::uint32_t bits) { return bits ^ high; });
    return std::bit_cast<float>(high | locate(low, rank));
  }

  const Points& points_;
  std::vector<float> panel_;
  Progress progress_;
  Histogram high_;
};

}  // namespace

double similarity_quantile(const Points& points, std::optional<double> quantile, Random random,
                           const Progress& progress) {
  if (points.size() > kMostInQuantile) {
    const PointSample sample =
        draw_points(points, kMostInQuantile, random, &Points::Entry::repeats);
    return similarity_quantile(points.select(sample.chosen, sample.draws), quantile, random,
                               progress);
  }
  const Ranking ranking(points, progress);
  if (ranking.zeros() == ranking.pairs()) return 0;
  const auto last = static_cast<double>(ranking.pairs() - 1);
  const auto zeros = static_cast<double>(ranking.zeros());
  if (quantile) return -ranking.at((1 - *quantile) * last);
  return -ranking.at(last / 2 >= zeros ? last / 2 : (zeros + last) / 2);
}

PreferenceSearch search_preference(const Affinity& affinity, const Points& points, std::size_t k,
                                   double guess, const Progress& progress) {
  const auto miss = [k](const Exemplars& exemplars) {
    const std::size_t found = exemplars.points.size();
    return std::max(found, k) - std::min(found, k);
  };
  const auto share_before = [](std::size_t run) { return 1 - 2 / static_cast<double>(run + 2); };
  // Prices are minus preferences. At `cheap` there were too many exemplars, and at `dear` too few.
  double cheap = 0;
  double dear = affinity.cost_of_one();
  double price = k == 1 ? dear : -guess;
  PreferenceSearch best;
  for (std::size_t run = 0; run < kMostRuns; ++run) {
    Exemplars exemplars = affinity.run(std::vector(points.size(), -price),
                                       progress.part(share_before(run), share_before(run + 1)));
    const double ratio = static_cast<double>(exemplars.points.size()) / static_cast<double>(k);
    (ratio > 1 ? cheap : dear) = price;
    const auto rank = [&](const Exemplars& found) {
      return std::pair(miss(found), !found.converged);
    };
    if (run == 0 || rank(exemplars) < rank(best.exemplars)) best = {-price, std::move(exemplars)};
    best.runs = run + 1;
    if (miss(best.exemplars) <= k / 50 || dear < 1.002 * cheap) break;
    // On a plane, the count of exemplars goes with the inverse root of their price.
    price *= ratio * ratio;
    if (price <= cheap || price >= dear) price = cheap > 0 ? std::sqrt(cheap * dear) : dear / 4;
  }
  return best;
}

}  // namespace geocluster
