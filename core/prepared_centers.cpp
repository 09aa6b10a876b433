#include "geocluster/core/prepared_centers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {
namespace {

// Coordinates are scaled to below 2^52, so that no score over kMaxBands bands passes 2^120.
constexpr int kReachExponent = 52;
// The score of the unused places in the last group.
constexpr float kNeverNearest = 0x1p124F;

/// A power of two that puts the farthest sample or centre just inside the screen's reach.
double common_scale(const SampleSpace& space, const Centers& centers,
                    const std::vector<BandTerms>& terms) {
  double reach = 0x1p-48;  // Keeps the scale itself within float32.
  for (std::size_t b = 0; b < terms.size(); ++b) {
    const BandStatistics& band = space.statistics().bands[b];
    const double origin = terms[b].wide_origin;
    double farthest = std::max(band.max - origin, origin - band.min);
    for (std::size_t j = 0; j < centers.size(); ++j) {
      farthest = std::max(farthest, std::abs(centers[j][b] - origin));
    }
    reach = std::max(reach, farthest * std::sqrt(terms[b].weight));
  }
  return std::ldexp(1.0, kReachExponent - 1 - std::ilogb(reach));
}

std::vector<BandTerms> band_terms(const SampleSpace& space, const Centers& centers) {
  const bool wide = space.type() == SampleType::kFloat64;
  std::vector<BandTerms> terms(centers.bands());
  for (std::size_t b = 0; b < terms.size(); ++b) {
    const SampleSpace::Band& band = space.bands()[b];
    terms[b].origin = wide ? 0 : static_cast<float>(band.mean);
    terms[b].wide_origin = wide ? band.mean : terms[b].origin;
    terms[b].weight = band.weight;
    terms[b].unit = band.unit;
  }
  const double scale = common_scale(space, centers, terms);
  for (BandTerms& band : terms) {
    band.wide_scale = scale * std::sqrt(band.weight);
    band.scale = wide ? 1 : static_cast<float>(band.wide_scale);
  }
  return terms;
}

std::vector<float> screen_rows(const Centers& centers, const std::vector<BandTerms>& terms,
                               std::size_t group_size) {
  const std::size_t places = round_up(centers.size(), group_size);
  const std::size_t rows = 1 + centers.bands();
  std::vector<float> screen(places * rows);
  for (std::size_t j = 0; j < places; ++j) {
    float* column = &screen[j / group_size * rows * group_size + j % group_size];
    if (j >= centers.size()) {
      column[0] = kNeverNearest;
      continue;
    }
    double norm = 0;
    for (std::size_t b = 0; b < centers.bands(); ++b) {
      const double coordinate = (centers[j][b] - terms[b].wide_origin) * terms[b].wide_scale;
      column[(1 + b) * group_size] = static_cast<float>(-2 * coordinate);
      norm += coordinate * coordinate;
    }
    column[0] = static_cast<float>(norm);
  }
  return screen;
}

}  // namespace

PreparedCenters::PreparedCenters(const SampleSpace& space, Centers centers, std::size_t group_size)
    : centers_(std::move(centers)),
      terms_(band_terms(space, centers_)),
      screen_(screen_rows(centers_, terms_, group_size)) {
  const std::size_t places = round_up(centers_.size(), group_size);

  // With D the true distance and u = 2^-24, every partial sum of a score is within
  // (|y| + |c|)^2 <= 5 (|y|^2 + D), and a score is rounded fewer than bands + 12 times, counting
  // its inputs. So two scores err by less than 10 (bands + 12) u (|y|^2 + D) together; the factor
  // 12 covers the second-order terms.
  const float rounding = 12 * static_cast<float>(centers_.bands() + 12) * 0x1p-24F;
  // The slack covers underflow. A scale that float32 cannot hold sends every sample to the recheck.
  const bool scales_hold =
      std::ranges::all_of(terms_, [](const BandTerms& band) { return std::isnormal(band.scale); });

  table_ = {.bands = static_cast<int>(centers_.bands()),
            .clusters = static_cast<int>(centers_.size()),
            .groups = static_cast<int>(places / group_size),
            .columns = space.columns(),
            .square_columns = space.square_columns(),
            .terms = terms_.data(),
            .centers = centers_.values().data(),
            .screen = screen_.data(),
            .rounding = rounding,
            .slack = scales_hold ? 0x1p-100F : std::numeric_limits<float>::infinity()};
}

}  // namespace geocluster
