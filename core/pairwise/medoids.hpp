#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "geocluster/core/device.hpp"
#include "geocluster/core/pairwise/swap_search.hpp"

namespace geocluster {

enum class MedoidAlgorithm : std::uint8_t { kFasterPam, kPam };
inline constexpr std::array kMedoidAlgorithmNames{"fasterpam", "pam"};

struct MedoidPlan {
  std::size_t k = 0;
  MedoidAlgorithm algorithm = MedoidAlgorithm::kFasterPam;
  std::uint64_t seed = 0;
  std::optional<std::size_t> restarts{};
  std::size_t max_iterations = 1'000'000;
  /// Up to this many points, every swap is tried.
  std::size_t sample_size = std::numeric_limits<std::size_t>::max();
  std::vector<PointIndex> start{};  ///< If it is given, there is no search for one.
};

struct MedoidFit {
  Medoids medoids;
  std::size_t restarts = 0;
};

/// Fewer than k come back if they leave no loss. Of more points than the sample size, it fits a
/// sample and then settles the medoids among all.
MedoidFit fit_medoids(const Points& points, const MedoidPlan& plan, const FutureDevice& device,
                      const Progress& progress = {});

/// FasterPAM from random starts, each on a small sample if the points are many.
MedoidFit best_of_restarts(const Points& points, const MedoidPlan& plan, const FutureDevice& device,
                           const Progress& progress = {});

}  // namespace geocluster
