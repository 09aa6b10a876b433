#pragma once

#include <optional>

#include "geocluster/core/option.hpp"
#include "geocluster/core/pairwise/medoids.hpp"

namespace geocluster {

struct MedoidOptions {
  MedoidAlgorithm algorithm = MedoidAlgorithm::kFasterPam;
};

struct AffinityOptions {
  std::optional<double> preference;
  std::optional<double> quantile;
  std::optional<double> damping;
  std::optional<std::size_t> stable_iterations;
};

OptionTable declare_options(MedoidOptions& options);
OptionTable declare_options(AffinityOptions& options);

}  // namespace geocluster
