#include "geocluster/core/pairwise/swap_search.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>
#include <utility>

namespace geocluster {
namespace {

constexpr std::size_t kLikeliestPerMedoid = 32;
constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

/// The points with the least keys.
class Least {
 public:
  void offer(Loss key, PointIndex point) {
    if (kept_.size() == kLikeliestPerMedoid) {
      if (key >= kept_.top().first) return;
      kept_.pop();
    }
    kept_.emplace(key, point);
  }

  /// Appends (rank, point) for each.
  void move_to(std::vector<std::pair<std::size_t, PointIndex>>& ranked) {
    for (; !kept_.empty(); kept_.pop()) ranked.emplace_back(kept_.size(), kept_.top().second);
  }

 private:
  std::priority_queue<std::pair<Loss, PointIndex>> kept_;
};

std::uint64_t total(const std::vector<std::uint64_t>& swaps) {
  return std::accumulate(swaps.begin(), swaps.end(), std::uint64_t{0});
}

}  // namespace

SwapSearch::SwapSearch(const Points& points, const std::vector<PointIndex>& start, std::size_t k,
                       std::unique_ptr<PairEngine> engine, Progress progress)
    : k_(k),
      state_(points, start),
      scorer_(points, k, std::move(engine)),
      progress_(std::move(progress)) {}

void SwapSearch::build() {
  // Ties go to the later point here and to the earlier in swap_best(), as in R.
  std::vector<PointIndex> all = state_.points().indices();
  std::ranges::reverse(all);
  while (state_.medoids().size() < k_ && state_.loss() > 0) {
    state_.add(best_of(all, &SwapScore::if_added).first);
    scorer_is_stale_ = true;
  }
}

void SwapSearch::seed(Random random) {
  while (state_.medoids().size() < k_ && state_.loss() > 0) {
    progress_.poll();
    Loss target = random.bits(state_.medoids().size()) % state_.loss();
    PointIndex point = 0;
    while (target >= state_.loss_of(point)) target -= state_.loss_of(point++);
    state_.add(point);
    scorer_is_stale_ = true;
  }
}

Medoids SwapSearch::swap_best(std::size_t max_iterations) {
  Medoids result;
  while (!result.converged && result.swaps.size() < max_iterations) {
    const auto [point, score] = best_of(state_.points().indices(), &SwapScore::if_swapped);
    result.converged = score.if_swapped >= state_.loss();
    if (!result.converged) replace(score.medoid, point);
    result.swaps.push_back(result.converged ? 0 : 1);
    progress_.report_step(result.swaps.size());
  }
  return with_state(std::move(result));
}

Medoids SwapSearch::swap_eagerly(std::span<const PointIndex> order, std::size_t max_iterations,
                                 bool settles) {
  Medoids result;
  std::size_t next = 0;
  std::size_t since_swap = 0;
  while (since_swap < order.size() && (next > 0 || result.swaps.size() < max_iterations)) {
    if (next == 0) result.swaps.push_back(0);
    // The scores after a swap are void, so batches grow only while swaps are rare.
    const std::size_t batch =
        std::clamp(since_swap / 2, scorer_.least_batch(), scorer_.largest_batch());
    const auto candidates =
        order.subspan(next, std::min({batch, order.size() - next, order.size() - since_swap}));
    const std::vector<SwapScore> scores = score(candidates);
    std::size_t idle = 0;
    while (idle < scores.size() && scores[idle].if_swapped >= state_.loss()) ++idle;
    next += idle;
    since_swap += idle;
    if (idle < scores.size()) {
      replace(scores[idle].medoid, order[next++]);
      result.swaps.back() += 1 + (settles ? total(settle(kUnlimited).swaps) : 0);
      since_swap = 0;
    }
    if (settles) {
      progress_.report_step((result.swaps.size() - 1) * order.size() + next, order.size());
    }
    next %= order.size();
  }
  result.converged = since_swap == order.size();
  return with_state(std::move(result));
}

Medoids SwapSearch::settle(std::size_t max_iterations) {
  Medoids result;
  while (!result.converged && result.swaps.size() < max_iterations) {
    result.swaps.push_back(total(swap_eagerly(likeliest_points(), 1).swaps));
    result.converged = result.swaps.back() == 0;
  }
  return with_state(std::move(result));
}

std::pair<PointIndex, SwapScore> SwapSearch::best_of(std::span<const PointIndex> all,
                                                     Loss SwapScore::* loss) {
  std::pair<PointIndex, SwapScore> best;
  for (std::size_t first = 0; first < all.size(); first += scorer_.largest_batch()) {
    const std::vector<SwapScore> scores =
        score(all.subspan(first, std::min(scorer_.largest_batch(), all.size() - first)));
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (first + i == 0 || scores[i].*loss < best.second.*loss) best = {all[first + i], scores[i]};
    }
  }
  return best;
}

std::vector<PointIndex> SwapSearch::likeliest_points() const {
  std::vector<Least> nearest(state_.medoids().size());
  Least worst_served;
  for (PointIndex i = 0; i < state_.points().size(); ++i) {
    nearest[state_[i].medoid].offer(state_[i].nearest, i);
    worst_served.offer(~state_.loss_of(i), i);
  }
  std::vector<std::pair<std::size_t, PointIndex>> ranked;
  for (Least& members : nearest) members.move_to(ranked);
  worst_served.move_to(ranked);
  // Long steps first, which saves many short ones.
  std::ranges::sort(ranked, std::greater());
  std::vector<PointIndex> points(ranked.size());
  std::ranges::transform(ranked, points.begin(), [](const auto& entry) { return entry.second; });
  return points;
}

std::vector<SwapScore> SwapSearch::score(std::span<const PointIndex> candidates) {
  progress_.poll();
  if (std::exchange(scorer_is_stale_, false)) scorer_.set(state_);
  return scorer_.score(candidates);
}

void SwapSearch::replace(std::uint32_t position, PointIndex point) {
  state_.replace(position, point);
  scorer_is_stale_ = true;
}

Medoids SwapSearch::with_state(Medoids result) const {
  result.points = state_.medoids();
  result.loss = state_.real_loss();
  return result;
}

}  // namespace geocluster
