#pragma once

#include <memory>
#include <optional>

#include "geocluster/plugin/input/pixel_source.hpp"
#include "geocluster/plugin/jobs/labeling.hpp"
#include "geocluster/plugin/jobs/memory_plan.hpp"

namespace geocluster {

/// Starts `report`, as begin_job() does. Throws if the model cannot label rasters.
const Model* begin_classifying(const ClassifyOptions& options, RasterReport& report);

/// Fits a model to the report's input, unless the options name one, and labels that input.
class Classifier {
 public:
  /// The references must outlive it. It fills in `report` as it goes.
  Classifier(const ClassifyOptions& options, RasterReport& report);

  const Workload& workload() const { return work_; }

  /// Returns the source's samples, which come from memory as far as they were kept. With a saved
  /// model, they are kept only if they are `needed_again`.
  const SampleSource& run(const PixelSource& source, const MemoryPlan& memory,
                          const LabelTargets& targets, bool needed_again, const Progress& progress);
  /// Frees those samples.
  void release() { assigner_.reset(); }

 private:
  const ClassifyOptions& options_;
  RasterReport& report_;
  std::optional<FitPlan> plan_;
  Workload work_;
  std::unique_ptr<Assigner> assigner_;
};

}  // namespace geocluster
