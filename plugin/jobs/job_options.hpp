#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/jobs/command_options.hpp"
#include "geocluster/plugin/jobs/device_choice.hpp"

namespace geocluster {

/// What every command that clusters takes.
struct JobOptions : CommandOptions {
  FitOptions fit;
  std::string init_centers;
  ScaleMode scale = ScaleMode::kAuto;
  std::optional<Metric> given_metric;
  std::optional<double> pca;  ///< Components to keep or, if below 1, the share of the variance.

  std::string model;
  std::string save_model;
  std::optional<Labeling> labeling;
  std::optional<double> reject_distance;
  std::optional<double> reject_confidence;
  std::string memberships;  ///< A file for rasters, and a field for features.

  DeviceChoice device = DeviceChoice::kAuto;
  std::optional<std::size_t> gpu_memory;

  OptionTable given_for_fit;

  Metric metric() const;
  /// MAFIA compares no band with another, so any scaling gives the same.
  ScaleMode scaling(ScaleMode wanted) const {
    return fit.method == Method::kMafia ? ScaleMode::kNone : wanted;
  }
  bool projects() const { return pca || metric() == Metric::kAngle; }
  bool needs_covariances() const {
    return (!save_model.empty() && fit.method != Method::kMafia) ||
           labeling == Labeling::kLikelihood;
  }
};

/// What a command adds to the groups that all share.
struct OwnOptions {
  OptionTable affinity{};
  OptionTable labeling{};
  OptionGroups input{};
  OptionTable output{};
};

/// `weights` are set by --weights.
OptionGroups declare_options(JobOptions& options, std::vector<double>& weights, OwnOptions own);

/// Throws UsageError if one option would be ignored because of another.
void require_consistent(const JobOptions& options);

/// What the options ask for, or else what the `saved` model does. Throws UsageError if that cannot
/// be.
LabelRule label_rule(const JobOptions& options, const Model* saved);

/// Throws Error if the options need covariances, and there would be too many.
void require_covariances_fit(const JobOptions& options, std::size_t classes, std::size_t bands);
/// Throws Error if the options ask what cannot be done with this many `bands`.
void require_suitable(const JobOptions& options, const FitPlan& plan, std::size_t bands);

}  // namespace geocluster
