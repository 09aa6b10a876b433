#include "geocluster/plugin/accuracy/scores.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

std::optional<double> share(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// What the indices need to know of one way of grouping samples.
struct Grouping {
  template <typename Counts>
  Grouping(const Counts& counts, std::uint64_t samples) {
    for (const auto& [group, count] : counts) {
      const auto size = static_cast<long double>(count);
      pairs += size * (size - 1) / 2;
      entropy -= size / samples * std::log(size / samples);
    }
  }

  long double pairs = 0;  ///< That are in one group.
  long double entropy = 0;
};

}  // namespace

Agreement::Agreement(const CrossTable& table) {
  std::map<MapValue, std::uint64_t> mapped;
  std::map<MapValue, std::uint64_t> known;
  std::uint64_t samples = 0;
  for (const auto& [pair, count] : table.counts) {
    mapped[pair.first] += count;
    known[pair.second] += count;
    samples += count;
  }
  const Grouping map(mapped, samples);
  const Grouping reference(known, samples);
  const Grouping both(table.counts, samples);
  const long double information = std::max(map.entropy + reference.entropy - both.entropy, 0.0L);
  mutual_information = static_cast<double>(information);
  // The same grouping agrees fully, even where the formulas would divide 0 by 0.
  if (table.counts.size() == mapped.size() && mapped.size() == known.size()) {
    adjusted_rand = normalized_mutual_information = 1;
    return;
  }
  normalized_mutual_information =
      static_cast<double>(2 * information / (map.entropy + reference.entropy));
  // Hubert and Arabie, 1985.
  const long double by_chance = map.pairs * reference.pairs / (0.5L * samples * (samples - 1));
  adjusted_rand = static_cast<double>((both.pairs - by_chance) /
                                      ((map.pairs + reference.pairs) / 2 - by_chance));
}

Confusion::Confusion(const CrossTable& table) {
  std::set<MapValue> all;
  for (const auto& [pair, count] : table.counts) all.insert({pair.first, pair.second});
  if (all.size() > kMaxReferenceClasses) {
    throw Error(fmt::format(
        "the confusion matrix would have {} classes, and the limit is {}; check that the map and "
        "the reference hold classes",
        all.size(), kMaxReferenceClasses));
  }
  classes_.assign(all.begin(), all.end());
  row_sums_.resize(all.size());
  column_sums_.resize(all.size());
  counts_.assign(all.size(), row_sums_);
  const auto position = [&](MapValue value) {
    return static_cast<std::size_t>(std::ranges::lower_bound(classes_, value) - classes_.begin());
  };
  for (const auto& [pair, count] : table.counts) {
    counts_[position(pair.first)][position(pair.second)] = count;
    row_sums_[position(pair.first)] += count;
    column_sums_[position(pair.second)] += count;
    samples_ += count;
  }
}

double Confusion::overall() const {
  std::uint64_t right = 0;
  for (std::size_t i = 0; i < classes_.size(); ++i) right += counts_[i][i];
  return share(right, samples_).value_or(0);
}

std::optional<double> Confusion::kappa() const {
  if (classes_.size() < 2) return std::nullopt;
  double by_chance = 0;
  for (std::size_t i = 0; i < classes_.size(); ++i) {
    by_chance +=
        share(row_sums_[i], samples_).value_or(0) * share(column_sums_[i], samples_).value_or(0);
  }
  return (overall() - by_chance) / (1 - by_chance);
}

std::optional<double> Confusion::producers(std::size_t position) const {
  return share(counts_[position][position], column_sums_[position]);
}

std::optional<double> Confusion::users(std::size_t position) const {
  return share(counts_[position][position], row_sums_[position]);
}

}  // namespace geocluster
