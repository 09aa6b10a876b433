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

class Search {
 public:
  Search(SampleType type, const Windows& windows) : windows_(windows), found_(windows.size()) {
    for (const Window& window : windows) table_.ranges.emplace_back(window.range, type);
  }

  DenseUnits run(SampleStore& store, std::uint64_t most_work, const Progress& progress) && {
    std::vector<Family> families{{{}, Unit(windows_.size())}};
    Unit& all = families.front().tail;
    std::iota(all.begin(), all.end(), 0);
    std::ranges::stable_sort(all, {}, [&](std::uint32_t w) { return windows_[w].threshold; });

    DenseUnits result;
    for (;; ++result.passes) {
      progress.report_step(result.passes);
      for (const Family& family : families) result.work += work_of(family);
      result.is_complete = result.work <= most_work;
      if (!result.is_complete) return result;
      join(families);
      if (table_.groups.empty()) break;
      families = count_candidates(store, progress.part(0, 0));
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
  void join(const std::vector<Family>& families) {
    for (const Family& family : families) {
      if (family.tail.empty() && !family.head.empty()) found_.insert(family.head);
    }
    std::vector<std::vector<Unit>> joined(families.size());
    parallel_each(families.size(), [&](std::size_t f) { joined[f] = open_members(families[f]); });

    table_.groups.clear();
    table_.members.clear();
    for (std::size_t f = 0; f < families.size(); ++f) {
      const std::size_t head = families[f].head.size() + 1;
      for (Unit& whole : joined[f]) {
        // Only a single window has not been counted yet.
        if (whole.size() == head && head > 1) {
          found_.insert(std::move(whole));
        } else {
          table_.add(std::span(whole).first(head), std::span(whole).subspan(head));
        }
      }
    }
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

  std::vector<Family> count_candidates(SampleStore& store, const Progress& progress) const {
    std::vector<std::atomic<std::uint64_t>> counts(table_.count_size());
    store.measure([&](RangeEngine& engine,
                      const PlacedSamples& block) { engine.count(block, table_, counts); },
                  progress);
    std::vector<Family> families(table_.groups.size());
    parallel_each(families.size(), [&](std::size_t g) { families[g] = keep_dense(g, counts); });
    return families;
  }

  double threshold_of(std::span<const std::uint32_t> unit) const {
    double largest = 1;
    for (const std::uint32_t w : unit) largest = std::max(largest, windows_[w].threshold);
    return largest;
  }

  Family keep_dense(std::size_t index, Counts counts) const {
    const auto count_at = [&](std::size_t place) { return static_cast<double>(counts[place]); };
    const Group& group = table_.groups[index];
    const auto whole = std::span(table_.members).subspan(group.head, group.end - group.head);
    if (count_at(table_.members.size() + index) >= threshold_of(whole)) {
      return {{whole.begin(), whole.end()}};
    }
    const auto head = table_.head(group);
    const double threshold = threshold_of(head);
    if (count_at(group.head) < threshold) return {};

    Family family{{head.begin(), head.end()}};
    std::vector<std::pair<double, std::uint32_t>> dense;
    for (std::uint32_t m = group.tail; m < group.end; ++m) {
      const std::uint32_t w = table_.members[m];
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
  RangeTable table_;  ///< The candidates of the next pass.
  UnitSet found_;
};

}  // namespace

DenseUnits find_dense_units(SampleStore& store, SampleType type, const Windows& windows,
                            std::uint64_t most_work, const Progress& progress) {
  return Search(type, windows).run(store, most_work, progress);
}

}  // namespace geocluster::mafia
