#include "geocluster/core/sample_space.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "geocluster/core/center_table.hpp"

namespace geocluster {

SampleSpace::SampleSpace(SampleType type, Statistics statistics, const std::vector<double>& weights,
                         bool directions)
    : type_(type),
      statistics_(std::move(statistics)),
      bands_(weights.size()),
      directions_(directions),
      square_columns_(static_cast<int>(size_of(type))) {
  for (std::size_t b = 0; b < bands_.size(); ++b) {
    bands_[b].weight = weights[b];
    bands_[b].mean = statistics_.mean(b);
    with_type(type, [&]<typename T>() {
      if constexpr (std::floating_point<T>) {
        const auto largest = static_cast<T>(statistics_.bands[b].largest_magnitude());
        const auto least = std::min(static_cast<T>(statistics_.bands[b].least_magnitude), largest);
        const int unit = bands_[b].unit = FixedPoint<T>::unit(least);
        columns_ = std::max(columns_, FixedPoint<T>::columns(largest, unit));
        square_columns_ = std::max(square_columns_, FixedPoint<T>::square_columns(largest, unit));
      }
    });
  }
}

std::vector<double> SampleSpace::weights() const {
  std::vector<double> all(bands_.size());
  std::ranges::transform(bands_, all.begin(), &Band::weight);
  return all;
}

SampleSpace SampleSpace::of(const SampleView& samples) const {
  return {type_, Statistics(samples), weights(), directions_};
}

SampleSpace SampleSpace::with_squares() const {
  SampleSpace space = *this;
  space.keeps_squares_ = true;
  return space;
}

double SampleSpace::distance(std::span<const double> a, std::span<const double> b) const {
  double sum = 0;
  for (std::size_t i = 0; i < bands_.size(); ++i) {
    sum += distance_term(a[i], b[i], bands_[i].weight);
  }
  return sum;
}

double SampleSpace::total_variance() const {
  double sum = 0;
  for (std::size_t b = 0; b < bands_.size(); ++b) {
    sum += distance_term(statistics_.deviation(b), 0, bands_[b].weight);
  }
  return sum;
}

int SampleSpace::max_columns(SampleType type, bool with_squares) {
  return with_type(type, [&]<typename T>() {
    if constexpr (std::floating_point<T>) {
      using Format = FixedPoint<T>;
      const auto largest =
          static_cast<T>(std::min<double>(std::numeric_limits<T>::max(), kMaxMagnitude));
      return Format::columns(largest, Format::kLeastUnit) +
             (with_squares ? Format::square_columns(largest, Format::kLeastUnit) : 0);
    } else {
      return 1 + (with_squares ? int{sizeof(T)} : 0);
    }
  });
}

std::vector<double> own_distances(const SampleView& samples, std::span<const Label> labels,
                                  const Centers& centers, std::span<const double> weights) {
  std::vector<double> distances(samples.count);
  with_type(samples.type, [&]<typename T>() {
    for (std::size_t b = 0; b < samples.bands; ++b) {
      const T* values = samples.band<T>(b);
      for (std::size_t i = 0; i < samples.count; ++i) {
        distances[i] += distance_term(values[i], centers[labels[i]][b], weights[b]);
      }
    }
  });
  return distances;
}

}  // namespace geocluster
