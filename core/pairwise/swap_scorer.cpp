#include "geocluster/core/pairwise/swap_scorer.hpp"

#include <algorithm>
#include <utility>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {
namespace {

// Enough for a GPU to have work when the candidates are few.
constexpr std::uint32_t kRunsWanted = 512;
constexpr std::uint32_t kShortestRun = 512;

}  // namespace

SwapScorer::SwapScorer(const Points& points, std::size_t k, std::unique_ptr<PairEngine> engine)
    : engine_(std::move(engine)),
      run_length_(std::max(kShortestRun, round_up(points.size() / kRunsWanted, kAtOnce))) {
  table_.points = points.table_in(*engine_);
  const auto bands = static_cast<std::size_t>(table_.points.bands);
  const std::size_t most_runs = k + points.size() / run_length_ + 1;
  const std::size_t affordable =
      engine_->scratch_bytes() / (most_runs * sizeof(RunLoss) + bands * sizeof(float));
  largest_batch_ = round_up(std::clamp<std::size_t>(affordable, 1, points.size()), kLanePadding);
  least_batch_ = std::min(largest_batch_,
                          round_up(divide_up(engine_->least_pairs(), points.size()), kTilePoints));

  table_.demands = engine_->allocate<Demand>(points.size() + k * kAtOnce);
  table_.runs = engine_->allocate<DemandRun>(most_runs);
  table_.candidates = engine_->allocate<PointIndex>(largest_batch_);
  table_.panel = engine_->allocate<float>(largest_batch_ * bands);
  table_.losses = engine_->allocate<RunLoss>(largest_batch_ * most_runs);
  table_.scores = engine_->allocate<SwapScore>(largest_batch_);
}

void SwapScorer::set(const NearestMedoids& state) {
  const Points& points = state.points();
  std::vector<std::uint32_t> next(std::max<std::size_t>(1, state.medoids().size()));
  for (PointIndex i = 0; i < points.size(); ++i) ++next[state[i].medoid];

  grouped_.resize(points.size() + next.size() * kAtOnce);
  std::vector<DemandRun> runs;
  std::uint32_t first = 0;
  for (std::uint32_t m = 0; m < next.size(); ++m) {
    const std::uint32_t members = std::exchange(next[m], first);
    const std::uint32_t end = first + round_up(members, kAtOnce);
    std::fill(grouped_.begin() + first + members, grouped_.begin() + end, Demand{});
    do {
      runs.push_back({first, std::min(run_length_, end - first), m});
      first += runs.back().count;
    } while (first < end);
  }
  for (PointIndex i = 0; i < points.size(); ++i) {
    grouped_[next[state[i].medoid]++] = {i, points[i].weight, state[i].nearest, state[i].second};
  }

  engine_->write<Demand>(std::span(grouped_).first(first), table_.demands);
  engine_->write<DemandRun>(runs, table_.runs);
  table_.run_count = static_cast<std::uint32_t>(runs.size());
  table_.cost_scale = state.cost_scale();
}

std::vector<SwapScore> SwapScorer::score(std::span<const PointIndex> candidates) {
  std::vector<SwapScore> scores(candidates.size());
  for (std::size_t first = 0; first < candidates.size(); first += largest_batch_) {
    const std::size_t count = std::min(largest_batch_, candidates.size() - first);
    table_.candidate_count = static_cast<std::uint32_t>(count);
    table_.lanes = round_up(table_.candidate_count, kLanePadding);
    engine_->write(candidates.subspan(first, count), table_.candidates);
    engine_->score_swaps(table_);
    engine_->read(table_.scores, std::span(scores).subspan(first, count));
  }
  return scores;
}

}  // namespace geocluster
