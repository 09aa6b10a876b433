#include "geocluster/tests/support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace geocluster::test {

Assignment reference_assign(const Table& samples, const Table& centers,
                            std::vector<double> weights) {
  weights.resize(centers.front().size(), 1);
  Assignment assignment;
  for (const auto& sample : samples) {
    double least = std::numeric_limits<double>::infinity();
    std::size_t nearest = 0;
    for (std::size_t j = 0; j < centers.size(); ++j) {
      double distance = 0;
      for (std::size_t b = 0; b < sample.size(); ++b) {
        distance += (sample[b] - centers[j][b]) * (sample[b] - centers[j][b]) * weights[b];
      }
      if (distance < least) {
        least = distance;
        nearest = j;
      }
    }
    assignment.labels.push_back(static_cast<std::uint16_t>(nearest));
    assignment.squared_error += least;
  }
  return assignment;
}

Table reference_lloyd(const Table& samples, Table centers, std::size_t iterations,
                      const std::vector<double>& weights) {
  const std::size_t bands = centers.front().size();
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    const std::vector<std::uint16_t> labels = reference_assign(samples, centers, weights).labels;
    Table sums(centers.size(), std::vector<double>(bands));
    std::vector<double> counts(centers.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      counts[labels[i]] += 1;
      for (std::size_t b = 0; b < bands; ++b) sums[labels[i]][b] += samples[i][b];
    }
    for (std::size_t j = 0; j < centers.size(); ++j) {
      for (std::size_t b = 0; b < bands && counts[j] > 0; ++b) {
        centers[j][b] = sums[j][b] / counts[j];
      }
    }
  }
  return centers;
}

Table members_of(const Table& samples, const std::vector<std::uint16_t>& labels,
                 std::size_t label) {
  Table members;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (labels[i] == label) members.push_back(samples[i]);
  }
  return members;
}

std::vector<double> reference_mean(const Table& samples) {
  return reference_lloyd(samples, {samples.front()}, 1).front();
}

Table reference_covariance(const Table& samples) {
  const std::vector<double> mean = reference_mean(samples);
  return make_table(mean.size(), mean.size(), [&](std::size_t a, std::size_t b) {
    double sum = 0;
    for (const auto& sample : samples) sum += (sample[a] - mean[a]) * (sample[b] - mean[b]);
    return sum / static_cast<double>(samples.size() - 1);
  });
}

namespace {

class ClassicIsodata {
 public:
  ClassicIsodata(const Table& samples, Table centers, const ClassicRules& rules)
      : samples_(samples), rules_(rules), result_{std::move(centers), {}} {}

  ClassicResult run(std::size_t iterations) {
    for (std::size_t t = 1; t <= iterations; ++t) {
      assign();
      delete_small();
      move_to_means();
      if (t == iterations) break;
      const std::size_t k = centers().size();
      const bool may_split = 2 * k <= rules_.wanted || (t % 2 == 1 && k < 2 * rules_.wanted);
      if (!may_split || !split()) merge();
    }
    assign();
    return result_;
  }

 private:
  Table& centers() { return result_.centers; }

  void assign() {
    result_.labels = reference_assign(samples_, centers()).labels;
    sizes_.assign(centers().size(), 0);
    for (const std::uint16_t label : result_.labels) sizes_[label] += 1;
  }

  void delete_small() {
    Table kept;
    for (std::size_t j = 0; j < sizes_.size(); ++j) {
      if (sizes_[j] >= static_cast<double>(rules_.min_size)) kept.push_back(centers()[j]);
    }
    if (kept.size() == sizes_.size()) return;
    result_.deletions += sizes_.size() - kept.size();
    centers() = kept;
    assign();
  }

  /// Each cluster's mean of `term(value, centre's value)`, band by band.
  template <typename Term>
  Table average(const Term& term) {
    Table sums(sizes_.size(), std::vector<double>(samples_.front().size()));
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const std::size_t j = result_.labels[i];
      for (std::size_t b = 0; b < sums[j].size(); ++b) {
        sums[j][b] += term(samples_[i][b], centers()[j][b]);
      }
    }
    for (std::size_t j = 0; j < sums.size(); ++j) {
      for (double& sum : sums[j]) sum /= sizes_[j];
    }
    return sums;
  }

  void move_to_means() {
    centers() = average([](double x, double) { return x; });
  }

  bool split() {
    const Table variances = average([](double x, double c) { return (x - c) * (x - c); });
    const std::size_t k = variances.size();
    std::vector<double> radii(k);
    double overall = 0;
    for (std::size_t j = 0; j < k; ++j) {
      for (const double variance : variances[j]) radii[j] += variance;
      overall += sizes_[j] * radii[j] / static_cast<double>(samples_.size());
    }
    for (std::size_t j = 0; j < k; ++j) {
      const auto band =
          static_cast<std::size_t>(std::ranges::max_element(variances[j]) - variances[j].begin());
      const double deviation = std::sqrt(variances[j][band]);
      const bool loose =
          radii[j] > overall && sizes_[j] > 2 * static_cast<double>(rules_.min_size + 1);
      if (deviation <= rules_.max_deviation || (2 * k > rules_.wanted && !loose)) continue;
      centers().push_back(centers()[j]);
      centers().back()[band] += rules_.offset * deviation;
      centers()[j][band] -= rules_.offset * deviation;
      ++result_.splits;
    }
    return centers().size() > k;
  }

  void merge() {
    std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
    for (std::size_t i = 0; i < centers().size(); ++i) {
      for (std::size_t j = i + 1; j < centers().size(); ++j) {
        const double gap =
            std::sqrt(reference_assign({centers()[i]}, {centers()[j]}).squared_error);
        if (gap < rules_.min_distance) pairs.emplace_back(gap, i, j);
      }
    }
    std::ranges::sort(pairs);
    pairs.resize(std::min(pairs.size(), rules_.max_merges));
    std::vector<bool> used(centers().size());
    for (const auto& [gap, i, j] : pairs) {
      if (used[i] || used[j]) continue;
      used[i] = used[j] = true;
      for (std::size_t b = 0; b < centers()[i].size(); ++b) {
        centers()[i][b] =
            (sizes_[i] * centers()[i][b] + sizes_[j] * centers()[j][b]) / (sizes_[i] + sizes_[j]);
      }
      centers()[j].clear();
      ++result_.merges;
    }
    std::erase(centers(), std::vector<double>());
  }

  const Table& samples_;
  ClassicRules rules_;
  ClassicResult result_;
  std::vector<double> sizes_;
};

}  // namespace

ClassicResult reference_isodata(const Table& samples, Table centers, const ClassicRules& rules,
                                std::size_t iterations) {
  return ClassicIsodata(samples, std::move(centers), rules).run(iterations);
}

}  // namespace geocluster::test
