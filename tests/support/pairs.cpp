#include "geocluster/tests/support/pairs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>

#include "geocluster/core/pairwise/nearest_medoids.hpp"

namespace geocluster::test {
namespace {

Points measured(const Table& rows, const Measure& measure,
                const std::vector<std::uint32_t>& weights) {
  const SampleBuffer samples = to_samples(SampleType::kFloat64, rows);
  SampleView view = samples.view();
  view.weights = weights.empty() ? nullptr : weights.data();
  return {view, measure};
}

/// The best of the swaps that bring in `point`, and its loss.
std::pair<std::uint64_t, Indices> best_swap(const Costs& costs, const Indices& medoids,
                                            PointIndex point) {
  std::pair<std::uint64_t, Indices> best{std::numeric_limits<std::uint64_t>::max(), {}};
  for (std::size_t m = 0; m < medoids.size(); ++m) {
    Indices tried = medoids;
    tried[m] = point;
    if (const std::uint64_t loss = reference_loss(costs, tried); loss < best.first) {
      best = {loss, tried};
    }
  }
  return best;
}

Indices after_best_swap(const Costs& costs, const Indices& medoids) {
  std::pair best(reference_loss(costs, medoids), medoids);
  for (PointIndex point = 0; point < costs.size(); ++point) {
    if (auto tried = best_swap(costs, medoids, point); tried.first < best.first) {
      best = std::move(tried);
    }
  }
  return best.second;
}

}  // namespace

Points points_of(const Table& rows, Form form, const std::vector<std::uint32_t>& weights) {
  return measured(rows, {form, std::vector<double>(rows.front().size(), 1)}, weights);
}

Points random_points(Form form, std::size_t count, std::size_t bands, std::uint64_t seed) {
  const Random random(seed);
  std::vector<std::uint32_t> weights(count);
  for (std::size_t i = 0; i < count; ++i) {
    weights[i] = static_cast<std::uint32_t>(1 + random.bits(i) % 3);
  }
  Table rows = random_clouds(SampleType::kFloat64, count, bands, seed);
  if (form == Form::kLookup) {
    const auto table =
        std::make_shared<DistanceTable>(DistanceTable{static_cast<std::uint32_t>(count), {}});
    for (std::size_t pair = 0; pair < count * count; ++pair) {
      const double gap = std::abs(rows[pair / count][0] - rows[pair % count][0]);
      table->values.push_back(static_cast<float>(gap * (1 + random.unit(pair))));
    }
    const Table indices =
        make_table(count, 1, [](std::size_t i, std::size_t) { return static_cast<double>(i); });
    return measured(indices, {.form = form, .table = table}, weights);
  }
  for (std::vector<double>& row : rows) {
    if (form != Form::kArc && form != Form::kSquaredArc) break;
    row.push_back(1e5);
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    for (double& value : row) value /= length;
  }
  return points_of(rows, form, weights);
}

Costs costs_of(const Points& points) {
  const float scale = NearestMedoids(points).cost_scale();
  Costs costs(points.size());
  for (PointIndex i = 0; i < points.size(); ++i) {
    for (PointIndex j = 0; j < points.size(); ++j) {
      costs[i].push_back(points[i].weight *
                         static_cast<std::uint64_t>(points.between(i, j) * scale));
    }
  }
  return costs;
}

std::uint64_t reference_loss(const Costs& costs, const Indices& medoids) {
  std::uint64_t loss = 0;
  for (const auto& row : costs) {
    loss += row[std::ranges::min(medoids, {}, [&](PointIndex m) { return row[m]; })];
  }
  return loss;
}

Indices reference_build(const Costs& costs, std::size_t k) {
  Indices medoids;
  Indices all(costs.size());
  std::ranges::iota(std::views::reverse(all), 0);
  while (medoids.size() < k) {
    medoids.push_back(std::ranges::min(all, {}, [&](PointIndex point) {
      Indices tried = medoids;
      tried.push_back(point);
      return reference_loss(costs, tried);
    }));
  }
  return medoids;
}

Indices reference_pam(const Costs& costs, Indices medoids) {
  for (Indices before; before != medoids;) {
    before = std::exchange(medoids, after_best_swap(costs, medoids));
  }
  return medoids;
}

Indices reference_eager(const Costs& costs, Indices medoids, const Indices& order) {
  for (Indices before; before != medoids;) {
    before = medoids;
    for (const PointIndex point : order) {
      auto [loss, swapped] = best_swap(costs, medoids, point);
      if (loss < reference_loss(costs, medoids)) medoids = std::move(swapped);
    }
  }
  return medoids;
}

bool has_improving_swap(const Costs& costs, const Indices& medoids) {
  return after_best_swap(costs, medoids) != medoids;
}

ReferenceMessages::ReferenceMessages(const Points& points, const std::vector<float>& preferences,
                                     double damping)
    : damping_(damping),
      similarity_(make_table(points.size(), points.size(),
                             [&](std::size_t i, std::size_t k) {
                               const auto from = static_cast<PointIndex>(i);
                               return i == k ? preferences[i]
                                             : -1.0 * points[from].weight *
                                                   points.between(from, static_cast<PointIndex>(k));
                             })),
      responsibility_(points.size(), std::vector<double>(points.size())),
      availability_(responsibility_) {}

std::vector<double> ReferenceMessages::iterate() {
  const std::size_t n = similarity_.size();
  std::vector<double> support(n);
  for (std::size_t i = 0; i < n; ++i) {
    std::vector<double> sums(n);
    std::ranges::transform(availability_[i], similarity_[i], sums.begin(), std::plus());
    const auto best = static_cast<std::size_t>(std::ranges::max_element(sums) - sums.begin());
    const double first = std::exchange(sums[best], -std::numeric_limits<double>::infinity());
    const double second = std::ranges::max(sums);
    for (std::size_t k = 0; k < n; ++k) {
      double& r = responsibility_[i][k];
      r = damping_ * r + (1 - damping_) * (similarity_[i][k] - (k == best ? second : first));
      support[k] += i == k ? r : std::max(r, 0.0);
    }
  }
  std::vector<double> evidence(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t k = 0; k < n; ++k) {
      const double r = responsibility_[i][k];
      const double target = i == k ? support[k] - r : std::min(0.0, support[k] - std::max(r, 0.0));
      availability_[i][k] = damping_ * availability_[i][k] + (1 - damping_) * target;
    }
    evidence[i] = availability_[i][i] + responsibility_[i][i];
  }
  return evidence;
}

}  // namespace geocluster::test
