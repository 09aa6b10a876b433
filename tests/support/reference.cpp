#include "geocluster/tests/support/reference.hpp"

#include <limits>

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

}  // namespace geocluster::test
