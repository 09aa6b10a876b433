#pragma once

#include <memory>
#include <optional>

#include "geocluster/plugin/jobs/assigner.hpp"
#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/jobs/memory_plan.hpp"
#include "geocluster/plugin/jobs/raster_report.hpp"
#include "geocluster/plugin/jobs/survey.hpp"

namespace geocluster {

/// Fits a model to a raster, and then labels that raster from the samples that it has kept.
/// Only the stored values are kept whole; projected features are computed again for each pass.
class Training final : public Assigner {
 public:
  /// The references must outlive it. It fills in `report` as it goes.
  Training(const ClassifyOptions& options, FitPlan plan, const PixelSource& source,
           const FutureDevice& device, const MemoryPlan& memory, RasterReport& report);

  void read(const Progress& progress);
  /// After read(). It leaves the report with the model, and begins the pass of the Assigner.
  void fit(const Progress& progress);

  LabeledBlock assign(std::size_t window, bool with_samples) override;
  Totals finish() override;
  const SampleSource& samples() const override { return stored_; }

 private:
  Preprocessing choose_preprocessing();
  void prepare(const Progress& progress);
  void measure_members(Model& model, const Progress& progress);
  SampleStore& store() { return projected_ ? *projected_ : stored_; }

  const ClassifyOptions& options_;
  FitPlan plan_;
  Centers given_;  ///< In stored units, whereas the plan's may be projected.
  const PixelSource& source_;
  FutureDevice device_;
  RasterReport& report_;
  std::size_t table_bytes_;
  std::size_t feature_bytes_;  ///< For the projected features that are small enough to keep.
  SampleStore stored_;
  Survey survey_;

  // The samples as back ends see them.
  std::unique_ptr<Features> features_;
  std::unique_ptr<SampleSpace> space_;
  std::unique_ptr<ProjectedSource> projection_;
  std::unique_ptr<SampleStore> projected_;
  Centers centers_;
  std::optional<mafia::RangeTable> rules_;
};

}  // namespace geocluster
