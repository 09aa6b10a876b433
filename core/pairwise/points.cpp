#include "geocluster/core/pairwise/points.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/core/weights.hpp"

namespace geocluster {
namespace {

// Costs have 31 bits, so beyond this the usual ones would be a few steps or none.
constexpr double kMostSpreadRatio = 1e8;

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// A band's coordinate is (value - origin) x factor. float32 is finest near the origin.
struct Axis {
  double origin = 0;
  double factor = 1;
  double extent = 0;  ///< Of the coordinates.
  double usual = 0;   ///< Magnitude of those that are not 0.
};

Axis axis_of(std::vector<double> values, double factor, bool is_categorical) {
  if (is_categorical) return {0, 2 * factor, factor, factor};
  const auto [low, high] = std::ranges::minmax(values);
  const double origin = median_of(values);
  for (double& value : values) value = std::abs(value - origin);
  std::erase(values, 0.0);
  const double usual = values.empty() ? 0 : median_of(std::move(values));
  return {origin, factor, (high - low) * factor, usual * factor};
}

std::vector<Axis> axes_of(const SampleView& samples, const Measure& measure) {
  std::vector<Axis> axes(samples.bands);
  if (measure.form == Form::kLookup) return axes;
  parallel_each(samples.bands, [&](std::size_t b) {
    axes[b] = axis_of(samples.values_of(b), std::sqrt(measure.weights[b]),
                      !measure.categorical.empty() && measure.categorical[b]);
  });
  const Axis& widest = *std::ranges::max_element(axes, {}, &Axis::extent);
  if (widest.extent > kMostSpreadRatio * std::ranges::max(axes, {}, &Axis::usual).usual) {
    throw Error(
        "a value lies 100 million times farther out than is usual, so this method cannot tell the "
        "rest apart; if it marks missing data, pass it to --nodata");
  }
  return axes;
}

double diameter_of(const std::vector<Axis>& axes, Form form) {
  double sum = 0;
  const double widest = std::ranges::max(axes, {}, &Axis::extent).extent;
  if (widest == 0) return 1;
  for (const Axis& axis : axes) {
    const double share = axis.extent / widest;
    sum += form == Form::kAbsolute ? share : share * share;
  }
  return widest * (form == Form::kAbsolute ? sum : std::sqrt(sum));
}

}  // namespace

Points::Points(const SampleView& samples, const Measure& measure, std::span<const double> priority)
    : form_(measure.form),
      bands_(samples.bands),
      stride_(round_up(bands_, kRowPadding)),
      rows_(samples.count * stride_),
      caps_(bands_, std::numeric_limits<float>::infinity()),
      lookup_(measure.table) {
  const std::vector<Axis> axes = axes_of(samples, measure);
  const bool is_arc = form_ == Form::kArc || form_ == Form::kSquaredArc;
  const bool is_squared = form_ == Form::kSquaredLength || form_ == Form::kSquaredArc;
  const double diameter = lookup_ ? std::ranges::max(lookup_->values) : diameter_of(axes, form_);
  // A power of two keeps whole numbers exact, and squares within the range of float32.
  const double scale = is_arc || lookup_ ? 1 : std::ldexp(1.0, -std::ilogb(diameter));
  // With a margin for rounding. An arc is at most pi / 2 times its chord.
  const double longest = diameter * scale * (is_arc ? 1.6 : 1.01);
  largest_ = static_cast<float>(is_squared ? longest * longest : longest);
  unit_ = measure.length_unit / scale;
  if (is_squared) unit_ *= unit_;

  with_type(samples.type, [&]<typename T>() {
    for (std::size_t b = 0; b < bands_; ++b) {
      const double factor = axes[b].factor * scale;
      for (std::size_t i = 0; i < samples.count; ++i) {
        rows_[i * stride_ + b] =
            static_cast<float>((samples.band<T>(b)[i] - axes[b].origin) * factor);
      }
      if (!measure.categorical.empty() && measure.categorical[b]) {
        caps_[b] = static_cast<float>(axes[b].extent * scale);
      }
    }
  });
  entries_.resize(samples.count);
  for (std::uint32_t i = 0; i < size(); ++i) entries_[i] = {i, 1, samples.weight(i)};
  merge_equal_points(priority);
}

void Points::merge_equal_points(std::span<const double> priority) {
  const auto compare = [&](PointIndex a, PointIndex b) {
    const float* first = &rows_[a * stride_];
    const float* second = &rows_[b * stride_];
    return std::lexicographical_compare_three_way(first, first + bands_, second, second + bands_);
  };
  std::vector<PointIndex> order = indices();
  tbb::parallel_sort(order, [&](PointIndex a, PointIndex b) {
    if (const auto by_value = compare(a, b); std::is_neq(by_value)) return std::is_lt(by_value);
    return priority.empty() || priority[a] == priority[b] ? a < b : priority[a] > priority[b];
  });
  std::vector<PointIndex> distinct;
  for (const PointIndex i : order) {
    if (distinct.empty() || std::is_neq(compare(distinct.back(), i))) {
      distinct.push_back(i);
    } else {
      entries_[distinct.back()].repeats += 1;
      entries_[distinct.back()].weight += entries_[i].weight;
    }
  }
  if (distinct.size() == size()) return;
  tbb::parallel_sort(distinct);
  *this = select(distinct);
}

std::size_t Points::bytes_needed(std::size_t samples, std::size_t bands) {
  // The rows, a panel and an engine's copy, and what a fit keeps of each point.
  return samples * (3 * round_up(bands, kRowPadding) * sizeof(float) + 96);
}

std::uint64_t Points::total_weight() const {
  return std::transform_reduce(entries_.begin(), entries_.end(), std::uint64_t{0}, std::plus(),
                               [](const Entry& entry) { return entry.weight; });
}

std::vector<PointIndex> Points::indices() const {
  std::vector<PointIndex> all(size());
  std::ranges::iota(all, 0);
  return all;
}

PointTable Points::table() const {
  return {.form = form_,
          .bands = static_cast<int>(bands_),
          .stride = static_cast<std::uint32_t>(stride_),
          .rows = rows_.data(),
          .caps = caps_.data(),
          .lookup = lookup_ ? lookup_->values.data() : nullptr,
          .lookup_size = lookup_ ? lookup_->size : 0};
}

PointTable Points::table_in(PairEngine& engine) const {
  PointTable shared = table();
  shared.rows = engine.share(rows_);
  shared.caps = engine.share(caps_);
  if (lookup_) shared.lookup = engine.share(lookup_->values);
  return shared;
}

std::vector<float> Points::panel_of(std::span<const PointIndex> points) const {
  const PointTable own = table();
  const std::size_t lanes = round_up(points.size(), kTilePoints);
  std::vector<float> panel(lanes * bands_);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    own.pack(points[std::min(lane, points.size() - 1)], panel.data(), lane);
  }
  return panel;
}

Points Points::select(std::span<const PointIndex> points,
                      std::span<const std::uint32_t> draws) const {
  Points some;
  std::tie(some.form_, some.bands_, some.stride_, some.caps_, some.lookup_, some.unit_,
           some.largest_) = std::tie(form_, bands_, stride_, caps_, lookup_, unit_, largest_);
  some.rows_.resize(points.size() * stride_);
  some.entries_.resize(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::copy_n(&rows_[points[i] * stride_], stride_, &some.rows_[i * stride_]);
    const Entry& entry = entries_[points[i]];
    some.entries_[i] = draws.empty() ? entry : Entry{entry.sample, draws[i], draws[i]};
  }
  return some;
}

PointSample draw_points(const Points& points, std::size_t count, Random random,
                        std::uint32_t Points::Entry::* share) {
  std::vector<std::uint32_t> weights(points.size());
  for (PointIndex i = 0; i < points.size(); ++i) weights[i] = points[i].*share;
  std::vector<std::uint32_t> drawn = draw_by_weight(weights, count, random);
  std::ranges::sort(drawn);
  PointSample sample;
  for (const PointIndex point : drawn) {
    if (sample.chosen.empty() || sample.chosen.back() != point) {
      sample.chosen.push_back(point);
      sample.draws.push_back(0);
    }
    ++sample.draws.back();
  }
  return sample;
}

}  // namespace geocluster
