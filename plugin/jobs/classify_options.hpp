#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/input/raster_options.hpp"
#include "geocluster/plugin/jobs/device_choice.hpp"

namespace geocluster {

struct ClassifyOptions {
  std::vector<std::string> inputs;
  std::string output;
  RasterOptions raster;

  FitOptions fit;
  std::string init_centers;
  ScaleMode scale = ScaleMode::kAuto;
  Metric metric = Metric::kEuclidean;
  std::optional<double> pca;  ///< Components to keep or, if below 1, the share of the variance.

  std::string model;
  std::string save_model;
  std::optional<Labeling> labeling;
  std::optional<double> reject_distance;
  std::optional<double> reject_confidence;
  std::string distance;
  std::string confidence;

  std::string format;
  std::vector<std::string> creation_options;
  std::string report;
  bool overwrite = false;

  DeviceChoice device = DeviceChoice::kAuto;
  std::optional<std::size_t> threads;
  std::optional<std::size_t> memory;
  std::optional<std::size_t> gpu_memory;

  /// The flag of one option that was given for the fit, and of one for ISODATA, if any was.
  std::string given_for_fit;
  std::string given_for_isodata;

  bool projects() const { return pca || metric == Metric::kAngle; }
  bool needs_covariances() const {
    return !save_model.empty() || labeling == Labeling::kLikelihood;
  }
};

/// Options under the heading that the help gives them.
struct OptionGroup {
  std::string title;
  OptionTable options;
};

std::vector<OptionGroup> declare_options(ClassifyOptions& options);

/// Throws UsageError if one option would be ignored because of another.
void require_consistent(const ClassifyOptions& options);

/// What the options ask for, or else what the `saved` model does. Throws UsageError if that cannot
/// be.
LabelRule label_rule(const ClassifyOptions& options, const Model* saved);

}  // namespace geocluster
