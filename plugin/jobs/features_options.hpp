#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/plugin/jobs/job_options.hpp"
#include "geocluster/plugin/vector/vector_options.hpp"

namespace geocluster {

struct FeaturesOptions : JobOptions {
  VectorOptions vector;

  std::vector<std::string> fields;
  std::vector<std::string> categorical;
  std::vector<double> weights;  ///< Of each field, or empty.
  std::optional<double> location_weight;
  std::string weight_field;
  std::string preference_field;
  std::string distances;
  std::string id_field;

  std::string cluster_field = "cluster";
  LayerOptions layer;
  std::string centers;
  std::string hulls;
};

OptionGroups declare_options(FeaturesOptions& options);

/// Throws UsageError if one option would be ignored because of another.
void require_consistent(const FeaturesOptions& options);

}  // namespace geocluster
