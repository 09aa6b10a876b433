#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "geocluster/plugin/input/image.hpp"
#include "geocluster/plugin/regions/runs.hpp"

namespace geocluster {

/// What is known of an image's valid pixels within a region, in stored units. It views their count,
/// then each band's sum, and then each band's sum of squared deviations.
class Moments {
 public:
  explicit Moments(std::span<const double> terms) : terms_(terms) {}

  static std::size_t size_for(std::size_t bands) { return 1 + 2 * bands; }

  std::size_t bands() const { return terms_.size() / 2; }
  double count() const { return terms_.front(); }
  double mean(std::size_t band) const { return terms_[1 + band] / count(); }
  /// With divisor count().
  double deviation(std::size_t band) const;

  /// Makes `terms` those of both regions together.
  void add_to(std::span<double> terms) const;

 private:
  std::span<const double> terms_;
};

/// The moments of each clump of some rows.
class ClumpMoments {
 public:
  /// Of no image: each clump has no terms.
  ClumpMoments() = default;
  /// `image` is on the map's grid. Pixels are added in an order that no file layout affects.
  ClumpMoments(const Image& image, const Runs& runs, int rows, const Clumps& clumps);

  static std::size_t bytes_per_clump(std::size_t bands) {
    return (Moments::size_for(bands) + bands) * sizeof(double);
  }

  std::span<double> operator[](std::size_t clump) {
    return std::span(terms_).subspan(clump * size_, size_);
  }

 private:
  std::size_t size_ = 0;
  std::vector<double> terms_;
};

}  // namespace geocluster
