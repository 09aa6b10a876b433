#pragma once

#include "geocluster/plugin/jobs/feature_samples.hpp"
#include "geocluster/plugin/jobs/report.hpp"

namespace geocluster {

/// Throws UsageError or Error if the options do not suit the samples.
FitPlan plan_feature_fit(const FeaturesOptions& options, const FeatureSamples& samples);

/// Gives `report` its fit, and a model with centres. Any representatives are positions among the
/// samples.
void fit_features(const FeaturesOptions& options, FitPlan plan, const FeatureSamples& samples,
                  const FutureDevice& device, Report& report, const Progress& progress);

}  // namespace geocluster
