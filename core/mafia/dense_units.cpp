#include "geocluster/core/mafia/dense_units.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {
namespace {

/// A dense unit, and the windows that may be added to it.
struct Family {
  Unit head;
  Unit tail{};
  /// Of the head with each window of the tail, rising.
  std::vector<std::uint64_t> counts{};
};

class Search {
 public:
  Search(SampleType type, const Windows& windows) : windows_(windows), found_(windows.size()) {
    for (const Window& window : windows) table_.ranges.emplace_back(window.range, type);
    Unit all(windows.size());
    std::iota(all.begin(), all.end(), 0);
    if (!all.empty()) add_candidate({}, all, std::numeric_limits<std::uint64_t>::max());
  }

  DenseUnits run(SampleStore& store, std::uint64_t most_work, const Progress& progress) && {
    DenseUnits result;
    for (; !table_.groups.empty(); ++result.passes) {
      progress.report_step(result.passes);
      const std::vector<Family> families = count_candidates(store, progress.part(0, 0));
      for (const Family& family : families) result.work += work_of(family);
      if (result.work > most_work) {
        result.is_complete = false;
        return result;
      }
      join(families);
    }
    result.terminal = std::move(found_).take_maximal();
    return result;
  }

 private:
  void add_candidate(std::span<const std::uint32_t> head, std::span<const std::uint32_t> tail,
                     std::uint64_t head_count) {
    table_.add(head, tail);
    head_counts_.push_back(head_count);
  }

  double threshold_of(std::span<const std::uint32_t> unit) const {
    double largest = 1;
    for (const std::uint32_t w : unit) largest = std::max(largest, windows_[w].threshold);
    return largest;
  }

  std::vector<Family> count_candidates(SampleStore& store, const Progress& progress) const {
    std::vector<std::atomic<std::uint64_t>> counts(table_.count_size());
    store.measure([&](RangeEngine& engine,
                      const PlacedSamples& block) { engine.count(block, table_, counts); },
                  progress);
    std::vector<Family> families(table_.groups.size());
    parallel_each(families.size(), [&](std::size_t g) { families[g] = keep_dense(g, counts); });
    return families;
  }

  Family keep_dense(std::size_t index, Counts counts) const {
    const Group& group = table_.groups[index];
    const auto whole = std::span(table_.members).subspan(group.head, group.end - group.head);
    if (static_cast<double>(counts[table_.members.size() + index]) >= threshold_of(whole)) {
      return {{whole.begin(), whole.end()}};
    }
    const auto head = table_.head(group);
    const double threshold = threshold_of(head);
    Family family{{head.begin(), head.end()}};
    std::vector<std::pair<std::uint64_t, std::uint32_t>> dense;
    for (std::uint32_t m = group.tail; m < group.end; ++m) {
      const std::uint32_t w = table_.members[m];
      const std::uint64_t count = counts[m];
      if (count == head_counts_[index] && windows_[w].threshold <= threshold) {
        family.head.push_back(w);  // It costs nothing, so every terminal unit here has it.
      } else if (static_cast<double>(count) >= std::max(threshold, windows_[w].threshold)) {
        dense.emplace_back(count, w);
      }
    }
    // The fullest come last, and so in most tails, where they let the whole be dense.
    std::ranges::sort(dense);
    for (const auto& [count, w] : dense) {
      family.tail.push_back(w);
      family.counts.push_back(count);
    }
    return family;
  }

  /// The most that its members can take, in the next pass or among the units found.
  std::uint64_t work_of(const Family& family) const {
    const std::uint64_t members = std::max<std::size_t>(family.tail.size(), 1);
    return members * (family.head.size() + members / 2 + 4 + windows_.size() / 256);
  }

  /// The next pass has each head with one more window, unless a unit that was found covers it.
  void join(const std::vector<Family>& families) {
    for (const Family& family : families) {
      if (family.tail.empty() && !family.head.empty()) found_.insert(family.head);
    }
    std::vector<std::vector<Unit>> joined(families.size());
    parallel_each(families.size(), [&](std::size_t f) { joined[f] = open_members(families[f]); });

    table_.groups.clear();
    table_.members.clear();
    head_counts_.clear();
    for (std::size_t f = 0; f < families.size(); ++f) {
      const std::size_t head = families[f].head.size() + 1;
      for (std::size_t i = 0; i < joined[f].size(); ++i) {
        const std::span<const std::uint32_t> whole = joined[f][i];
        if (whole.size() == head) found_.insert(joined[f][i]);
        if (whole.size() > head) {
          add_candidate(whole.first(head), whole.subspan(head), families[f].counts[i]);
        }
      }
    }
  }

  /// For each window of the tail: the head, that window, and the later ones of other bands. Empty
  /// where that is covered.
  std::vector<Unit> open_members(const Family& family) const {
    std::vector<Unit> members;
    for (auto added = family.tail.begin(); added != family.tail.end(); ++added) {
      Unit whole = family.head;
      whole.push_back(*added);
      std::copy_if(added + 1, family.tail.end(), std::back_inserter(whole), [&](std::uint32_t w) {
        return windows_[w].range.band != windows_[*added].range.band;
      });
      members.push_back(found_.covers(whole) ? Unit() : std::move(whole));
    }
    return members;
  }

  const Windows& windows_;
  RangeTable table_;                        ///< The candidates of the next pass.
  std::vector<std::uint64_t> head_counts_;  ///< Of each of its groups.
  UnitSet found_;
};

}  // namespace

DenseUnits find_dense_units(SampleStore& store, SampleType type, const Windows& windows,
                            std::uint64_t most_work, const Progress& progress) {
  return Search(type, windows).run(store, most_work, progress);
}

}  // namespace geocluster::mafia
