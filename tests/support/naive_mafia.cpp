#include "geocluster/tests/support/naive_mafia.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace geocluster::test {
namespace {

using mafia::Unit;
using mafia::Windows;

mafia::Box box_of(const Unit& unit, const Windows& windows) {
  mafia::Box box;
  for (const std::uint32_t w : unit) box.push_back(windows[w].range);
  return box;
}

double count_in(const mafia::Box& box, const Table& samples) {
  return static_cast<double>(
      std::ranges::count_if(samples, [&](const auto& sample) { return holds(box, sample); }));
}

std::vector<mafia::Range> windows_of(const Table& samples, std::uint32_t band,
                                     const mafia::PaperGrid& grid) {
  const auto [least, most] = std::ranges::minmax(samples, {}, [&](auto& row) { return row[band]; });
  const auto low = static_cast<int>(least[band]);
  const int end = static_cast<int>(most[band]) + 1;
  const auto cut = [&](double parts) {
    const auto length = static_cast<int>(std::ceil((end - low) / parts));
    std::vector<mafia::Range> ranges;
    for (int first = low; first < end; first += length) {
      ranges.push_back({band, 1.0 * first, 1.0 * std::min(first + length, end)});
    }
    return ranges;
  };
  std::vector<mafia::Range> merged;
  double a = 0;
  for (const mafia::Range& range : cut(grid.windows)) {
    double b = 0;
    for (auto level = static_cast<int>(range.low); level < range.high; ++level) {
      b = std::max(b, count_in({{band, 1.0 * level, level + 1.0}}, samples));
    }
    if (merged.empty() || std::abs(a - b) > grid.beta * std::max(a, b)) {
      merged.push_back(range);
      a = 0;
    }
    merged.back().high = range.high;
    a = std::max(a, b);
  }
  return merged.size() == 1 ? cut(grid.uniform_windows) : merged;
}

Windows dense_windows(const Table& samples, const mafia::PaperGrid& grid) {
  const std::size_t bands = samples.front().size();
  Windows windows;
  for (std::uint32_t band = 0; band < bands; ++band) {
    const std::vector<mafia::Range> ranges = windows_of(samples, band, grid);
    const double per_level =
        static_cast<double>(samples.size()) / (ranges.back().high - ranges.front().low);
    for (const mafia::Range& range : ranges) {
      const double expected = per_level * (range.high - range.low);
      if (grid.alpha < 1 || mafia::Chance{bands}.rules_out(count_in({range}, samples), expected)) {
        windows.push_back({range, std::max(1.0, std::floor(grid.alpha * expected))});
      }
    }
  }
  return windows;
}

bool share_a_face(const mafia::Box& a, const mafia::Box& b) {
  if (mafia::bands_of({a}) != mafia::bands_of({b})) return false;
  const auto [own, other] = std::ranges::mismatch(a, b);
  return own != a.end() && std::equal(own + 1, a.end(), other + 1) &&
         (own->high == other->low || other->high == own->low);
}

}  // namespace

bool holds(const mafia::Box& box, std::span<const double> sample) {
  return std::ranges::all_of(box, [&](const mafia::Range& range) {
    return range.low <= sample[range.band] && sample[range.band] < range.high;
  });
}

bool holds(const mafia::Rule& rule, std::span<const double> sample) {
  return std::ranges::any_of(rule, [&](const mafia::Box& box) { return holds(box, sample); });
}

std::set<Unit> naive_terminal_units(const Table& samples, const Windows& windows) {
  const auto is_sparse = [&](const Unit& unit) {
    const double count = count_in(box_of(unit, windows), samples);
    return std::ranges::any_of(unit, [&](auto w) { return count < windows[w].threshold; });
  };
  std::set<Unit> level;
  for (std::uint32_t w = 0; w < windows.size(); ++w) level.insert({w});
  std::erase_if(level, is_sparse);
  std::set<Unit> terminal;
  while (!level.empty()) {
    std::set<Unit> next;
    for (const Unit& a : level) {
      for (const Unit& b : level) {
        Unit both;
        std::ranges::set_union(a, b, std::back_inserter(both));
        if (both.size() == a.size() + 1) next.insert(both);
      }
    }
    std::erase_if(next, is_sparse);
    std::ranges::copy_if(level, std::inserter(terminal, terminal.end()), [&](const Unit& unit) {
      return std::ranges::none_of(next,
                                  [&](auto& more) { return std::ranges::includes(more, unit); });
    });
    level = next;
  }
  return terminal;
}

ClusterMembers members_of(const mafia::Rule& rule, const Table& samples) {
  ClusterMembers members{mafia::bands_of(rule), {}};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (holds(rule, samples[i])) members.second.push_back(i);
  }
  return members;
}

std::multiset<ClusterMembers> naive_mafia(const Table& samples, const mafia::PaperGrid& grid) {
  const Windows windows = dense_windows(samples, grid);
  mafia::Rule left;
  for (const Unit& unit : naive_terminal_units(samples, windows)) {
    left.push_back(box_of(unit, windows));
  }
  std::multiset<ClusterMembers> clusters;
  while (!left.empty()) {
    mafia::Rule cluster{left.back()};
    left.pop_back();
    for (std::size_t i = 0; i < cluster.size(); ++i) {
      const auto touching =
          std::ranges::partition(left, [&](auto& box) { return !share_a_face(box, cluster[i]); });
      std::ranges::copy(touching, std::back_inserter(cluster));
      left.erase(touching.begin(), touching.end());
    }
    clusters.insert(members_of(cluster, samples));
  }
  return clusters;
}

}  // namespace geocluster::test
