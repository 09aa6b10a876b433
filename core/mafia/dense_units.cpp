#include "geocluster/core/mafia/dense_units.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {
namespace {

/// A dense unit, and the windows with each of which it stays dense.
struct Family {
  Unit head{};
  Unit tail{};
};

/// Some of the candidates of one pass.
struct Batch {
  RangeTable table;
  std::vector<std::atomic<std::uint64_t>> counts{};
};

class Search {
 public:
  Search(SampleType type, const Windows& windows) : windows_(windows), found_(windows.size()) {
    for (const Window& window : windows) ranges_.emplace_back(window.range, type);
  }

  DenseUnits run(SampleStore& store, std::uint64_t most_work, const Progress& progress) && {
    std::vector<Family> families{{{}, Unit(windows_.size())}};
    Unit& all = families.front().tail;
    std::ranges::iota(all, 0);
    std::ranges::stable_sort(all, {}, [&](std::uint32_t w) { return windows_[w].threshold; });

    DenseUnits result;
    for (;; ++result.passes) {
      progress.report_step(result.passes);
      for (const Family& family : families) result.work += work_of(family);
      result.is_complete = result.work <= most_work;
      if (!result.is_complete) return result;
      std::vector<Batch> batches = join(families);
      if (batches.empty()) break;
      families = count_candidates(batches, store, progress.part(0, 0));
    }
    result.terminal = std::move(found_).take_maximal();
    return result;
  }

 private:
  /// The most that its members can take, in the next pass or among the units found.
  std::uint64_t work_of(const Family& family) const {
    const std::uint64_t members = std::max<std::size_t>(family.tail.size(), 1);
    return members * (family.head.size() + members / 2 + 4 + windows_.size() / 256);
  }

  /// The next pass has each head with one more window, unless a unit that was found covers it.
  std::vector<Batch> join(const std::vector<Family>& families) {
    for (const Family& family : families) {
      if (family.tail.empty() && !family.head.empty()) found_.insert(family.head);
    }
    std::vector<std::vector<Unit>> joined(families.size());
    parallel_each(families.size(), [&](std::size_t f) { joined[f] = open_members(families[f]); });

    std::vector<Batch> batches;
    for (std::size_t f = 0; f < families.size(); ++f) {
      const std::size_t head = families[f].head.size() + 1;
      for (Unit& whole : joined[f]) {
        // Only a single window has not been counted yet.
        if (whole.size() == head && head > 1) {
          found_.insert(std::move(whole));
          continue;
        }
        if (batches.empty() || batches.back().table.count_size() >= kCountsAtOnce) {
          batches.push_back({{ranges_}});
        }
        batches.back().table.add(std::span(whole).first(head), std::span(whole).subspan(head));
      }
    }
    return batches;
  }

  /// For each window of the tail: the head, that window, and the later ones of other bands.
  std::vector<Unit> open_members(const Family& family) const {
    std::vector<Unit> members;
    for (auto added = family.tail.begin(); added != family.tail.end(); ++added) {
      Unit whole = family.head;
      whole.push_back(*added);
      std::copy_if(added + 1, family.tail.end(), std::back_inserter(whole), [&](std::uint32_t w) {
        return windows_[w].range.band != windows_[*added].range.band;
      });
      if (!found_.covers(whole)) members.push_back(std::move(whole));
    }
    return members;
  }

  std::vector<Family> count_candidates(std::span<Batch> batches, SampleStore& store,
                                       const Progress& progress) const {
    for (auto& [table, counts] : batches) counts = decltype(counts)(table.count_size());
    store.measure(
        [&](RangeEngine& engine, const PlacedSamples& block) {
          parallel_each(batches.size(), [&](std::size_t b) {
            engine.count(block, batches[b].table, batches[b].counts);
          });
        },
        progress);

    std::vector<Family> families;
    for (const Batch& batch : batches) {
      const std::size_t first = families.size();
      families.resize(first + batch.table.groups.size());
      parallel_each(batch.table.groups.size(),
                    [&](std::size_t g) { families[first + g] = keep_dense(batch, g); });
    }
    return families;
  }

  double threshold_of(std::span<const std::uint32_t> unit) const {
    double largest = 1;
    for (const std::uint32_t w : unit) largest = std::max(largest, windows_[w].threshold);
    return largest;
  }

  Family keep_dense(const Batch& batch, std::size_t index) const {
    const auto& [table, counts] = batch;
    const auto count_at = [&](std::size_t place) { return static_cast<double>(counts[place]); };
    const Group& group = table.groups[index];
    const auto whole = std::span(table.members).subspan(group.head, group.end - group.head);
    if (count_at(table.members.size() + index) >= threshold_of(whole)) {
      return {{whole.begin(), whole.end()}};
    }
    const auto head = table.head(group);
    const double threshold = threshold_of(head);
    if (count_at(group.head) < threshold) return {};

    Family family{{head.begin(), head.end()}};
    std::vector<std::pair<double, std::uint32_t>> dense;
    for (std::uint32_t m = group.tail; m < group.end; ++m) {
      const std::uint32_t w = table.members[m];
      if (counts[m] == counts[group.head] && windows_[w].threshold <= threshold) {
        family.head.push_back(w);  // It costs nothing, so every terminal unit here has it.
      } else if (count_at(m) >= std::max(threshold, windows_[w].threshold)) {
        dense.emplace_back(count_at(m), w);
      }
    }
    // The fullest come last, and so in most tails, where they let the whole be dense.
    std::ranges::sort(dense);
    for (const auto& [count, w] : dense) family.tail.push_back(w);
    return family;
  }

  const Windows& windows_;
  std::vector<Bounds> ranges_;
  UnitSet found_;
};

}  // namespace

DenseUnits find_dense_units(SampleStore& store, SampleType type, const Windows& windows,
                            std::uint64_t most_work, const Progress& progress) {
  return Search(type, windows).run(store, most_work, progress);
}

}  // namespace geocluster::mafia
