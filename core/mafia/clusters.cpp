#include "geocluster/core/mafia/clusters.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "geocluster/core/cpu/range_kernel.hpp"
#include "geocluster/core/disjoint_sets.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {
namespace {

/// Which samples of the pilot lie in each window.
class Members {
 public:
  Members(const Windows& windows, const SampleView& pilot) : bitmaps_(windows.size()) {
    parallel_each(windows.size(), [&](std::size_t w) {
      cpu::mark(pilot, Bounds(windows[w].range, pilot.type), bitmaps_[w]);
    });
  }

  cpu::Bitmap of(const Cluster& cluster) const {
    cpu::Bitmap any{};
    for (const Unit& unit : cluster) {
      cpu::Bitmap all = bitmaps_[unit.front()];
      for (const std::uint32_t w : unit) {
        std::ranges::transform(all, bitmaps_[w], all.begin(), std::bit_and());
      }
      std::ranges::transform(any, all, any.begin(), std::bit_or());
    }
    return any;
  }

 private:
  std::vector<cpu::Bitmap> bitmaps_;
};

/// Joins the boxes that differ only in their range `r`, and meet there.
void merge_along(std::size_t r, Rule& boxes) {
  const auto move_last = [&](std::size_t from) {
    for (Box& box : boxes) std::swap(box[from], box.back());
  };
  move_last(r);
  std::ranges::sort(boxes);
  Rule merged;
  for (Box& box : boxes) {
    if (!merged.empty() && merged.back().back().high == box.back().low &&
        std::equal(box.begin(), box.end() - 1, merged.back().begin())) {
      merged.back().back().high = box.back().high;
    } else {
      merged.push_back(std::move(box));
    }
  }
  boxes = std::move(merged);
  move_last(r);
}

Rule rule_of(const Cluster& cluster, const Windows& windows) {
  Rule boxes;
  for (const Unit& unit : cluster) {
    Box& box = boxes.emplace_back();
    for (const std::uint32_t w : unit) box.push_back(windows[w].range);
  }
  for (std::size_t r = 0; r < cluster.front().size(); ++r) merge_along(r, boxes);
  return boxes;
}

struct Candidate {
  std::size_t cluster = 0;
  std::size_t bands = 0;
  std::size_t members = 0;
};

void rank(std::vector<Candidate>& candidates) {
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const Candidate& c) { return std::pair(c.bands, c.members); });
}

/// The largest `most` of them, in their order.
void keep_largest(std::size_t most, std::vector<Candidate>& candidates) {
  if (candidates.size() <= most) return;
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::members);
  candidates.resize(most);
  rank(candidates);
}

}  // namespace

std::vector<Cluster> connect(const std::vector<Unit>& units, const Windows& windows) {
  DisjointSets sets(units.size());
  for (std::uint32_t i = 0; i < units.size(); ++i) {
    Unit neighbor = units[i];
    for (std::uint32_t& w : neighbor) {
      if (!windows[w].touches_next) continue;
      ++w;
      if (const auto found = std::ranges::equal_range(units, neighbor); !found.empty()) {
        sets.join(static_cast<std::uint32_t>(found.begin() - units.begin()), i);
      }
      --w;
    }
  }
  const DisjointSets::Numbering joined = std::move(sets).number();
  std::vector<Cluster> clusters(joined.count);
  for (std::size_t i = 0; i < units.size(); ++i) clusters[joined.sets[i]].push_back(units[i]);
  return clusters;
}

Selection select(const std::vector<Cluster>& clusters, const Windows& windows,
                 const SampleView& pilot, std::size_t most, bool keeps_redundant) {
  if (clusters.empty()) return {};
  const Members members(windows, pilot);
  std::vector<Candidate> candidates(clusters.size());
  parallel_each(clusters.size(), [&](std::size_t c) {
    candidates[c] = {c, clusters[c].front().size(), cpu::count_bits(members.of(clusters[c]))};
  });
  rank(candidates);

  std::vector<Candidate> kept;
  cpu::Bitmap taken{};
  std::size_t taken_count = 0;
  for (const Candidate& candidate : candidates) {
    cpu::Bitmap both = members.of(clusters[candidate.cluster]);
    std::ranges::transform(both, taken, both.begin(), std::bit_or());
    const std::size_t added = cpu::count_bits(both) - taken_count;
    if (candidate.members > 0 && 2 * added <= candidate.members && !keeps_redundant) continue;
    kept.push_back(candidate);
    taken = both;
    taken_count += added;
  }

  Selection selection{.rules = {}, .redundant = candidates.size() - kept.size()};
  selection.surplus = kept.size() - std::min(most, kept.size());
  keep_largest(most, kept);
  for (const Candidate& c : kept) selection.rules.push_back(rule_of(clusters[c.cluster], windows));
  return selection;
}

}  // namespace geocluster::mafia
