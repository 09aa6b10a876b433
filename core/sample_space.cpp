#include "geocluster/core/sample_space.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "geocluster/core/fixed_point.hpp"

namespace geocluster {

SampleSpace::SampleSpace(SampleType type, Statistics statistics, const std::vector<double>& weights)
    : type_(type), statistics_(std::move(statistics)), bands_(weights.size()) {
  for (std::size_t b = 0; b < bands_.size(); ++b) {
    bands_[b].weight = weights[b];
    bands_[b].mean = statistics_.mean(b);
    with_type(type, [&]<typename T>() {
      if constexpr (std::floating_point<T>) {
        const double largest = statistics_.bands[b].largest_magnitude();
        const double least = std::min(statistics_.bands[b].least_magnitude, largest);
        bands_[b].unit = FixedPoint<T>::unit(static_cast<T>(least));
        columns_ =
            std::max(columns_, FixedPoint<T>::columns(static_cast<T>(largest), bands_[b].unit));
      }
    });
  }
}

SampleSpace SampleSpace::of(const SampleView& samples) const {
  std::vector<double> weights(bands_.size());
  std::ranges::transform(bands_, weights.begin(), &Band::weight);
  return {type_, Statistics(samples), weights};
}

int SampleSpace::max_columns(SampleType type) {
  return with_type(type, []<typename T>() {
    if constexpr (std::floating_point<T>) {
      const double largest = std::min<double>(std::numeric_limits<T>::max(), kMaxMagnitude);
      return FixedPoint<T>::columns(static_cast<T>(largest), FixedPoint<T>::kLeastUnit);
    } else {
      return 1;
    }
  });
}

}  // namespace geocluster
