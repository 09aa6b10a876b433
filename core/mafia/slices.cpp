#include "geocluster/core/mafia/slices.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/mafia/limits.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster::mafia {
namespace {

constexpr std::size_t kLevels = 256;
/// Of more bands, this many are spread evenly. Neighbours in a spectrum say much the same.
constexpr std::size_t kMostAxes = 16;
constexpr std::size_t kUnitsPerClass = 2;
/// A dense unit holds this share of an average class.
constexpr double kDenseShare = 1.0 / 32;

/// Positions in the pilot.
using Rows = std::vector<std::uint32_t>;
/// What a cut below each level takes off the squared error.
using Gains = std::array<double, kLevels>;

/// A band, in levels that are each a run of bins.
struct Axis {
  Axis(const Histogram& own, const std::vector<double>& values)
      : histogram(&own),
        bulk(own.bulk()),
        run(divide_up<std::uint32_t>(std::max(bulk.size(), 1U), kLevels)) {
    const Bins& bins = own.bins();
    for (const double value : values) {
      const double bin = std::clamp<double>(bins.position(value), bulk.first,
                                            std::max(bulk.first + 1, bulk.end) - 1);
      levels.push_back(static_cast<std::uint8_t>((bin - bulk.first) / run));
    }
  }

  /// The narrowest run of its windows that holds these rows.
  BinRun span_of(const Rows& rows) const {
    std::uint8_t low = kLevels - 1;
    std::uint8_t high = 0;
    for (const std::uint32_t i : rows) {
      low = std::min(low, levels[i]);
      high = std::max(high, levels[i]);
    }
    const auto above_low = cuts.upper_bound(low);
    const auto above_high = cuts.upper_bound(high);
    return {above_low == cuts.begin() ? 0 : bulk.first + *std::prev(above_low) * run,
            above_high == cuts.end() ? histogram->bins().count : bulk.first + *above_high * run};
  }

  const Histogram* histogram;
  BinRun bulk;
  std::uint32_t run;
  std::vector<std::uint8_t> levels;  ///< Of each row.
  std::set<std::uint32_t> cuts;      ///< The first level of each window but the first.
};

struct Cut {
  double gain = 0;
  std::size_t axis = 0;
  std::uint32_t level = 0;
};

class Slicer {
 public:
  Slicer(const Pilot& pilot, const std::vector<Histogram>& histograms,
         const std::vector<std::uint32_t>& bands)
      : points_(pilot.samples().count), inside_(points_.size()) {
    std::ranges::iota(inside_, 0);
    const std::size_t count = std::min(kMostAxes, bands.size());
    for (std::size_t a = 0; a < count; ++a) {
      const std::uint32_t band = bands[(2 * a + 1) * bands.size() / (2 * count)];
      const std::vector<double> values = pilot.samples().values_of(band);
      axes_.emplace_back(histograms[band], values);
      const Bins& bins = histograms[band].bins();
      std::erase_if(
          inside_, [&](std::uint32_t i) { return std::cmp_equal(bins.of(values[i]), bins.count); });
      for (std::size_t i = 0; i < points_.size(); ++i) points_[i].at(a) = pilot.row(i)[band];
    }
  }

  /// Cuts the axes until there are enough dense units for `classes`. Returns their rows.
  Rows build_grid(std::size_t classes) {
    const double threshold =
        kDenseShare * static_cast<double>(inside_.size()) / static_cast<double>(classes);
    const auto is_dense = [&](const Rows& unit) {
      return static_cast<double>(unit.size()) >= threshold;
    };
    std::vector<Rows> units{inside_};
    while (!units.empty() && units.size() < kUnitsPerClass * classes) {
      const Cut cut = best_grid_cut(units, classes <= 16 ? 3 : 4);
      if (cut.gain <= 0) break;
      axes_[cut.axis].cuts.insert(cut.level);
      for (std::size_t u = units.size(); u-- > 0;) units.push_back(take_above(cut, units[u]));
      std::erase_if(units, std::not_fn(is_dense));
    }
    Rows dense;
    for (const Rows& unit : units) dense.insert(dense.end(), unit.begin(), unit.end());
    return dense;
  }

  /// Among the edges of the grid.
  Cut best_division(const Rows& part) const {
    Cut best;
    for (std::size_t a = 0; a < axes_.size(); ++a) {
      if (axes_[a].cuts.empty()) continue;
      Gains gains{};
      add_gains(part, axes_[a], gains);
      for (const std::uint32_t level : axes_[a].cuts) {
        if (gains.at(level) > best.gain) best = {gains.at(level), a, level};
      }
    }
    return best;
  }

  Rows take_above(const Cut& cut, Rows& rows) const {
    const auto is_above = [&](std::uint32_t i) { return axes_[cut.axis].levels[i] >= cut.level; };
    Rows above;
    std::ranges::copy_if(rows, std::back_inserter(above), is_above);
    std::erase_if(rows, is_above);
    return above;
  }

  Rule rule_of(const Rows& part) const {
    Box box;
    for (const Axis& axis : axes_) {
      if (axis.cuts.empty()) continue;
      const BinRun span = axis.span_of(part);
      if (span.size() < axis.histogram->bins().count) box.push_back(axis.histogram->range(span));
    }
    if (box.empty()) box.push_back(axes_.front().histogram->range(axes_.front().histogram->all()));
    return {box};
  }

 private:
  using Point = std::array<float, kMostAxes>;

  struct Sum {
    float count = 0;
    Point values{};

    void add(const Point& more, float times) {
      count += times;
      std::ranges::transform(values, more, values.begin(), std::plus());
    }
  };

  void add_gains(const Rows& rows, const Axis& axis, Gains& gains) const {
    std::array<Sum, kLevels> sums{};
    for (const std::uint32_t i : rows) sums.at(axis.levels[i]).add(points_[i], 1);
    Sum all;
    for (const Sum& sum : sums) all.add(sum.values, sum.count);
    Sum below;
    for (std::size_t level = 1; level < kLevels; ++level) {
      below.add(sums.at(level - 1).values, sums.at(level - 1).count);
      if (below.count == 0 || below.count == all.count) continue;
      float squared = 0;
      for (std::size_t a = 0; a < kMostAxes; ++a) {
        const float offset = below.values.at(a) - all.values.at(a) * (below.count / all.count);
        squared += offset * offset;
      }
      gains.at(level) += squared * all.count / (below.count * (all.count - below.count));
    }
  }

  /// A rule is easy to read if the grid has few axes.
  Cut best_grid_cut(const std::vector<Rows>& units, std::ptrdiff_t most_axes) const {
    const auto is_cut = [](const Axis& axis) { return !axis.cuts.empty(); };
    const bool is_full = std::ranges::count_if(axes_, is_cut) == most_axes;
    std::vector<Cut> cuts(axes_.size());
    parallel_each(axes_.size(), [&](std::size_t a) {
      if (is_full && !is_cut(axes_[a])) return;
      Gains gains{};
      for (const Rows& unit : units) add_gains(unit, axes_[a], gains);
      // Across a gap the gain stays level, and the cut goes in the middle.
      const double best = std::ranges::max(gains);
      const auto* first = std::ranges::find(gains, best);
      const auto* end = std::find_if(first, gains.cend(), [&](double gain) { return gain < best; });
      cuts[a] = {best, a, static_cast<std::uint32_t>(first - gains.data() + (end - first) / 2)};
    });
    return std::ranges::max(cuts, {}, &Cut::gain);
  }

  std::vector<Axis> axes_;
  std::vector<Point> points_;
  Rows inside_;  ///< Those that are no outliers.
};

}  // namespace

std::vector<std::vector<Rule>> find_slices(const Pilot& pilot,
                                           const std::vector<Histogram>& histograms,
                                           const std::vector<std::uint32_t>& bands,
                                           ClassRange wanted) {
  if (bands.empty()) return {};
  wanted.high = std::min(wanted.high, kUsualMostClusters);
  Slicer slicer(pilot, histograms, bands);
  std::vector<Rows> parts{slicer.build_grid(wanted.high)};
  if (parts.front().empty()) return {};
  std::vector<Cut> cuts{slicer.best_division(parts.front())};
  std::vector<Rule> rules{slicer.rule_of(parts.front())};

  std::vector<std::vector<Rule>> slicings;
  while (true) {
    const auto p =
        static_cast<std::size_t>(std::ranges::max_element(cuts, {}, &Cut::gain) - cuts.begin());
    const bool is_last = parts.size() == wanted.high || cuts[p].gain <= 0;
    if (is_last || parts.size() >= wanted.low) slicings.push_back(rules);
    if (is_last) return slicings;
    parts.push_back(slicer.take_above(cuts[p], parts[p]));
    cuts[p] = slicer.best_division(parts[p]);
    rules[p] = slicer.rule_of(parts[p]);
    cuts.push_back(slicer.best_division(parts.back()));
    rules.push_back(slicer.rule_of(parts.back()));
  }
}

}  // namespace geocluster::mafia
