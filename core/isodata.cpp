#include "geocluster/core/isodata.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

namespace geocluster {
namespace {

// A fit that has split this often from one number of clusters is going round in a cycle.
constexpr int kMostRoundsFromOneCount = 4;

struct Pair {
  double distance;
  std::size_t first;
  std::size_t second;

  auto operator<=>(const Pair&) const = default;
};

class Isodata {
 public:
  Isodata(SampleStore& store, const SampleSpace& space, Centers centers, const IsodataRules& rules,
          const Progress& progress)
      : store_(store),
        space_(rules.reshapes ? space.with_squares() : space),
        centers_(std::move(centers)),
        rules_(rules),
        progress_(progress) {}

  IsodataResult run(const StoppingRule& stop) && {
    // Odd iterations split and even ones merge, so it takes two to show that nothing is left to do.
    const int calm_wanted = rules_.reshapes ? 2 : 1;
    int calm = 0;
    assign();
    while (calm < calm_wanted && iteration() < stop.max_iterations) {
      const std::size_t events_before = result_.events.size();
      const std::uint64_t changed = tally_->changed();
      result_.last.changes.push_back(changed);
      delete_small();
      tally_->move_to_means(space_, centers_);
      if (rules_.reshapes && iteration() < stop.max_iterations && !split()) merge();
      calm = result_.events.size() == events_before && stop.is_met(space_, changed) ? calm + 1 : 0;
      assign();
      progress_.report_step(iteration());
    }
    if (stop.max_iterations > 0) delete_small();

    result_.last.converged = calm == calm_wanted;
    result_.last.squared_error = tally_->squared_error(space_, centers_);
    result_.last.centers = std::move(centers_);
    return std::move(result_);
  }

 private:
  using enum IsodataEvent::Kind;

  std::size_t iteration() const { return result_.last.changes.size(); }
  double size(std::size_t cluster) const { return static_cast<double>(tally_->count(cluster)); }
  void assign() { tally_ = &store_.assign(space_, centers_, progress_); }

  /// The clusters in rising order of `key`.
  std::vector<std::size_t> ranked_by(const std::function<double(std::size_t)>& key) const {
    std::vector<std::size_t> clusters(centers_.size());
    std::ranges::iota(clusters, 0);
    std::ranges::stable_sort(clusters, {}, key);
    return clusters;
  }

  void delete_small() {
    std::vector<bool> deleted(centers_.size());
    std::size_t left = centers_.size();
    for (const std::size_t j : ranked_by(std::bind_front(&Isodata::size, this))) {
      if (size(j) > 0 && (size(j) >= rules_.min_size || left <= rules_.min_clusters)) break;
      deleted[j] = true;
      result_.events.push_back({kDeletion, iteration(), tally_->count(j), 0, 0, --left});
    }
    if (left == centers_.size()) return;
    centers_.erase_if([&](std::size_t j) { return deleted[j]; });
    assign();
  }

  /// In rising order. If the bounds leave a choice, the widest clusters go first.
  std::vector<std::size_t> choose_splits(const std::vector<Spread>& spreads) const {
    const std::size_t k = centers_.size();
    double mean_squared_radius = 0;
    for (std::size_t j = 0; j < k; ++j) mean_squared_radius += size(j) * spreads[j].squared_radius;
    mean_squared_radius /= static_cast<double>(space_.statistics().count);

    std::vector<std::size_t> chosen;
    for (const std::size_t j : ranked_by([&](std::size_t i) { return -spreads[i].deviation; })) {
      const std::size_t reached = k + chosen.size();
      if (reached >= rules_.max_clusters || spreads[j].deviation == 0) break;
      const bool loose =
          spreads[j].squared_radius > mean_squared_radius && size(j) > 2 * (rules_.min_size + 1);
      const bool too_wide =
          spreads[j].deviation > rules_.split_deviation && (2 * k <= rules_.wanted || loose);
      if (too_wide || reached < rules_.min_clusters) chosen.push_back(j);
    }
    std::ranges::sort(chosen);
    return chosen;
  }

  /// Returns whether anything split.
  bool split() {
    const std::size_t k = centers_.size();
    const bool in_turn = 2 * k <= rules_.wanted || (iteration() % 2 == 1 && k < 2 * rules_.wanted);
    if (result_.cycled || (!in_turn && k >= rules_.min_clusters)) return false;

    std::vector<Spread> spreads(k);
    for (std::size_t j = 0; j < k; ++j) spreads[j] = spread_of(space_, *tally_, j);
    const std::vector<std::size_t> chosen = choose_splits(spreads);
    if (chosen.empty()) return false;
    result_.cycled = ++rounds_from_count_[k] > kMostRoundsFromOneCount;
    if (result_.cycled) return false;

    for (const std::size_t j : chosen) {
      const std::size_t band = spreads[j].band;
      const double offset = rules_.split_offset * std::sqrt(tally_->variance(space_, j, band));
      std::vector<double> upper(centers_[j].begin(), centers_[j].end());
      upper[band] += offset;
      centers_[j][band] -= offset;
      centers_.push_back(upper);
      result_.events.push_back(
          {kSplit, iteration(), tally_->count(j), spreads[j].deviation, band, centers_.size()});
    }
    return true;
  }

  /// Closest first.
  std::vector<Pair> closest_pairs(std::size_t count) const {
    std::priority_queue<Pair> closest;
    for (std::size_t i = 0; i < centers_.size() && count > 0; ++i) {
      progress_.poll();
      for (std::size_t j = i + 1; j < centers_.size(); ++j) {
        const Pair pair{std::sqrt(space_.distance(centers_[i], centers_[j])), i, j};
        if (closest.size() < count || pair < closest.top()) closest.push(pair);
        if (closest.size() > count) closest.pop();
      }
    }
    std::vector<Pair> pairs(closest.size());
    for (auto pair = pairs.rbegin(); !closest.empty(); closest.pop()) *pair++ = closest.top();
    return pairs;
  }

  void merge() {
    std::size_t left = centers_.size();
    const std::size_t surplus = left - std::min(left, rules_.max_clusters);
    std::vector<bool> merged(left);
    std::vector<bool> absorbed(left);
    for (const auto& [distance, i, j] : closest_pairs(std::max(rules_.max_merges, surplus))) {
      const bool too_close = distance < rules_.merge_distance && left > rules_.min_clusters;
      if (merged[i] || merged[j] || (!too_close && left <= rules_.max_clusters)) continue;
      for (std::size_t b = 0; b < centers_.bands(); ++b) {
        centers_[i][b] =
            (size(i) * centers_[i][b] + size(j) * centers_[j][b]) / (size(i) + size(j));
      }
      merged[i] = merged[j] = absorbed[j] = true;
      result_.events.push_back(
          {kMerge, iteration(), tally_->count(i) + tally_->count(j), distance, 0, --left});
    }
    centers_.erase_if([&](std::size_t j) { return absorbed[j]; });
  }

  SampleStore& store_;
  SampleSpace space_;
  Centers centers_;
  const IsodataRules& rules_;
  const Progress& progress_;
  const Tally* tally_ = nullptr;
  std::map<std::size_t, int> rounds_from_count_;
  IsodataResult result_;
};

}  // namespace

Spread spread_of(const SampleSpace& space, const Tally& tally, std::size_t cluster) {
  Spread spread;
  double largest = 0;
  for (std::size_t b = 0; b < space.bands().size(); ++b) {
    const double variance = space.bands()[b].weight * tally.variance(space, cluster, b);
    spread.squared_radius += variance;
    if (variance > largest) std::tie(largest, spread.band) = std::pair(variance, b);
  }
  spread.deviation = std::sqrt(largest);
  return spread;
}

IsodataResult isodata(SampleStore& store, const SampleSpace& space, Centers centers,
                      const IsodataRules& rules, const StoppingRule& stop,
                      const Progress& progress) {
  return Isodata(store, space, std::move(centers), rules, progress).run(stop);
}

}  // namespace geocluster
