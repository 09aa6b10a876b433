#pragma once

#include "geocluster/plugin/jobs/feature_outputs.hpp"

namespace geocluster {

/// Adds what the user should know of a finished job to the report's notes.
void note_outcome(const FeaturesOptions& options, const FeatureSamples& samples, Report& report);

Json to_json(const Report& report, const FeatureSamples& samples, const FeatureLabels& labels,
             const FeatureOutputs& outputs);

}  // namespace geocluster
