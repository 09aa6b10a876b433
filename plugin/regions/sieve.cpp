#include "geocluster/plugin/regions/sieve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "geocluster/core/disjoint_sets.hpp"
#include "geocluster/plugin/regions/moments.hpp"

namespace geocluster {
namespace {

/// Sifts the first rows of some runs, in place. Runs that are not pending stay as they are.
class Sifter {
 public:
  Sifter(SiftedRows& target, int rows, const SieveRule& rule)
      : target_(target),
        runs_(target.runs.all),
        rows_(rows),
        rule_(rule),
        clumps_(target.runs, rows),
        sets_(clumps_.count),
        regions_(clumps_.count),
        links_(clumps_.of_run.size()),
        neighbors_(clumps_.count + 1) {
    if (rule.image != nullptr) moments_ = ClumpMoments(*rule.image, target.runs, rows, clumps_);
    describe_regions();
    link_rows();
  }

  /// The regions of this row may go on beyond it.
  void leave_open(int row) {
    for (std::uint32_t i = target_.runs.start(row); i < target_.runs.start(row + 1); ++i) {
      regions_[clumps_.of_run[i]].is_open = true;
    }
  }

  void run() {
    std::vector<std::uint32_t> waiting;
    for (std::uint32_t c = 0; c < clumps_.count; ++c) {
      if (must_go(regions_[c])) waiting.push_back(c);
    }
    for (std::uint64_t largest = 1; !waiting.empty(); largest *= 2) {
      std::erase_if(waiting, [&](std::uint32_t c) {
        const auto waits = [&] { return sets_.find(c) == c && must_go(regions_[c]); };
        if (regions_[c].size <= largest && waits()) absorb(c);
        return !waits();
      });
    }
    // The least member of a set comes first, so it is up to date.
    for (std::uint32_t c = 0; c < clumps_.count; ++c) regions_[c] = regions_[sets_.find(c)];
    for (std::size_t i = 0; i < links_.size(); ++i) {
      const Region& region = regions_[clumps_.of_run[i]];
      runs_[i].value = region.value;
      target_.pending[i] = region.size < rule_.least_size ? 1 : 0;
    }
  }

 private:
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

  struct Region {
    MapValue value = kNoValue;
    std::uint64_t size = 0;  ///< One that is to stay counts as large enough.
    /// The ends of the list of its runs.
    std::uint32_t first_run = kNone;
    std::uint32_t last_run = 0;
    std::uint32_t border = 0;  ///< With the region whose neighbours are being gathered.
    bool is_open = false;
  };

  struct Links {
    std::uint32_t next = kNone;  ///< In the list of its region's runs.
    /// The first runs that it touches in the rows above and below.
    std::uint32_t above = kNone;
    std::uint32_t below = kNone;
  };

  bool must_go(const Region& region) const {
    return region.size < rule_.least_size && !region.is_open;
  }

  void describe_regions() {
    const std::uint8_t* pending = target_.pending.data();
    const std::uint64_t enough = rule_.least_size;
    for (auto i = static_cast<std::uint32_t>(links_.size()); i-- > 0;) {
      Region& region = regions_[clumps_.of_run[i]];
      region.value = runs_[i].value;
      const bool stays = pending[i] == 0 || region.value == kNoValue;
      region.size += stays ? enough : static_cast<std::uint64_t>(runs_[i].length());
      region.last_run = std::max(region.last_run, i);
      links_[i].next = std::exchange(region.first_run, i);
    }
  }

  void link_rows() {
    const Runs& runs = target_.runs;
    for (int y = 1; y < rows_; ++y) {
      const std::uint32_t upper = runs.start(y - 1);
      const std::uint32_t lower = runs.start(y);
      for_each_overlap(runs.row(y - 1), runs.row(y), [&](std::uint32_t i, std::uint32_t j) {
        links_[upper + i].below = lower + j;
        links_[lower + j].above = upper + i;
      });
    }
  }

  /// They include the region itself if it has several runs, and nodata.
  std::span<const std::uint32_t> gather_neighbors(std::uint32_t region) {
    std::size_t count = 0;
    const auto touch = [&](std::uint32_t run, int length) {
      const std::uint32_t other = sets_.find(clumps_.of_run[run]);
      if (regions_[other].border == 0) neighbors_[count++] = other;
      regions_[other].border += static_cast<std::uint32_t>(length);
    };
    const int width = target_.runs.width();
    for (std::uint32_t i = regions_[region].first_run; i != kNone; i = links_[i].next) {
      const Run run = runs_[i];
      if (run.begin > 0) touch(i - 1, 1);
      if (run.end < width) touch(i + 1, 1);
      for (std::uint32_t j : {links_[i].above, links_[i].below}) {
        for (; j != kNone; j = runs_[j].end < run.end ? j + 1 : kNone) {
          touch(j, shared_length(run, runs_[j]));
        }
      }
    }
    return std::span(neighbors_).first(count);
  }

  double distance(std::uint32_t a, std::uint32_t b) {
    const Moments first(moments_[a]);
    const Moments second(moments_[b]);
    if (first.count() == 0 || second.count() == 0) return std::numeric_limits<double>::infinity();
    double sum = 0;
    for (std::size_t band = 0; band < rule_.weights.size(); ++band) {
      const double gap = first.mean(band) - second.mean(band);
      sum += rule_.weights[band] * gap * gap;
    }
    return sum;
  }

  /// kNone if it has no neighbour. Ties go to the longer border, and then to the earlier region.
  std::uint32_t choose(std::uint32_t region, std::span<const std::uint32_t> neighbors) {
    std::uint64_t best = 0;
    double nearest = std::numeric_limits<double>::infinity();
    for (const std::uint32_t other : neighbors) {
      const std::uint64_t border = std::exchange(regions_[other].border, 0);
      const bool counts = other != region && regions_[other].value != kNoValue;
      if (rule_.image != nullptr && counts) {
        const double own = distance(region, other);
        if (own > nearest) continue;
        if (own < std::exchange(nearest, own)) best = 0;
      }
      best = std::max(best, (border << 32 | ~other) * static_cast<std::uint64_t>(counts));
    }
    return ~static_cast<std::uint32_t>(best);
  }

  /// Gives a region the value of its best neighbour, which joins it to all that have that value.
  void absorb(std::uint32_t region) {
    const std::span<const std::uint32_t> neighbors = gather_neighbors(region);
    const std::uint32_t best = choose(region, neighbors);
    if (best == kNone) {
      regions_[region].size = rule_.least_size;
      ++target_.counts.islands;
      return;
    }
    const MapValue value = regions_[best].value;
    std::uint32_t joint = region;
    for (const std::uint32_t other : neighbors) {
      if (regions_[other].value == value && other != region) joint = join(joint, other);
    }
    ++target_.counts.joined;
  }

  /// The two take the value of `other`.
  std::uint32_t join(std::uint32_t region, std::uint32_t other) {
    const std::uint32_t joint = sets_.join(region, other);
    const Region& a = regions_[region];
    const Region& b = regions_[other];
    links_[a.last_run].next = b.first_run;
    regions_[joint] = {b.value, a.size + b.size,       a.first_run, b.last_run,
                       0,       a.is_open || b.is_open};
    if (rule_.image != nullptr) Moments(moments_[region ^ other ^ joint]).add_to(moments_[joint]);
    return joint;
  }

  SiftedRows& target_;
  std::vector<Run>& runs_;
  int rows_;
  const SieveRule& rule_;
  Clumps clumps_;
  DisjointSets sets_;  ///< Of clumps. A region is described at the least of its clumps.
  std::vector<Region> regions_;
  std::vector<Links> links_;
  ClumpMoments moments_;
  std::vector<std::uint32_t> neighbors_;
};

/// Joins the runs that have come to have one value, which spares the serial work.
void coalesce(SiftedRows& rows) {
  std::vector<Run>& all = rows.runs.all;
  std::uint32_t kept = 0;
  for (std::size_t y = 1, i = 0; y < rows.runs.row_starts.size(); ++y) {
    const std::uint32_t end = rows.runs.row_starts[y];
    for (int begin = 0; i < end; ++i) {
      const bool is_last = i + 1 == end || all[i + 1].value != all[i].value;
      rows.pending[kept] = rows.pending[i];
      all[kept] = {all[i].value, begin, all[i].end};
      begin = is_last ? all[i].end : begin;
      kept += is_last ? 1 : 0;
    }
    rows.runs.row_starts[y] = kept;
  }
  all.resize(kept);
  rows.pending.resize(kept);
}

}  // namespace

SieveCounts& SieveCounts::operator+=(const SieveCounts& other) {
  joined += other.joined;
  islands += other.islands;
  return *this;
}

void note_islands(std::uint64_t count, Notes& notes) {
  if (count == 0) return;
  notes.push_back(
      fmt::format("{} region(s) stay under --min-size, since they are islands in nodata", count));
}

SiftedRows sift(Runs strip, int map_height, const SieveRule& rule) {
  const int rows = strip.rows();
  std::vector<std::uint8_t> pending(strip.all.size(), 1);
  SiftedRows sifted{std::move(strip), std::move(pending), {}};
  Sifter sifter(sifted, rows, rule);
  if (sifted.runs.top > 0) sifter.leave_open(0);
  if (sifted.runs.top + rows < map_height) sifter.leave_open(rows - 1);
  sifter.run();
  coalesce(sifted);
  return sifted;
}

bool SeamSieve::has_pending(int row) const {
  const auto pending = held_.pending.begin();
  return std::any_of(pending + held_.runs.start(row), pending + held_.runs.start(row + 1),
                     [](std::uint8_t is_pending) { return is_pending != 0; });
}

Runs SeamSieve::add(const SiftedRows& strip) {
  Runs& runs = held_.runs;
  const int seam = runs.rows();
  runs.append(strip.runs);
  held_.pending.insert(held_.pending.end(), strip.pending.begin(), strip.pending.end());
  held_.counts += strip.counts;
  const bool is_last = runs.top + runs.rows() == map_height_;

  // Pending regions reach a seam, so they end where a row has none. That row shows their
  // neighbours.
  if (seam > 0) {
    int last = seam;
    while (last + 1 < runs.rows() && has_pending(last)) ++last;
    Sifter sifter(held_, last + 1, rule_);
    if (!is_last) sifter.leave_open(last);
    sifter.run();
  }
  int done = runs.rows() - (is_last ? 0 : 1);
  while (!is_last && done > 0 && has_pending(done)) --done;
  held_.pending.erase(held_.pending.begin(), held_.pending.begin() + runs.start(done));
  return runs.take_rows(done);
}

}  // namespace geocluster
