#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <vector>

#include "geocluster/core/exact_sum.hpp"
#include "geocluster/core/labeler.hpp"
#include "geocluster/plugin/jobs/assigner.hpp"
#include "geocluster/plugin/jobs/raster_report.hpp"
#include "geocluster/plugin/output/class_areas.hpp"

namespace geocluster {

/// One window of a raster, row by row.
using Pixels = std::vector<std::byte>;

/// Takes windows from their nearest centres to the ids of their classes, and counts those. All but
/// finish() is thread-safe.
class ClassPainter {
 public:
  /// By the model of `report`, which must outlive it. With `measures`, settle() always gives
  /// distances.
  explicit ClassPainter(const RasterReport& report, bool measures = false);

  SampleType id_type() const { return id_type_; }
  const Labeler& labeler() const { return labeler_; }
  bool needs_samples() const { return sums_lengths_ || refines_; }

  /// Applies the model's metric and rule. Returns the squared distances, if it needed them.
  std::vector<double> settle(LabeledBlock& block);
  /// After settle(). It rejects what the rule says to.
  Pixels paint_ids(std::size_t window, LabeledBlock& block, std::span<const double> squares);
  /// Both steps, for a window that `assigner` gives.
  Pixels paint_ids(std::size_t window, Assigner& assigner);

  /// Once each window has been painted once, gives `report` the counts, areas and objective.
  void finish(const Assigner::Totals& totals, RasterReport& report);

 private:
  const RasterLayout& layout_;
  Features features_;
  Labeler labeler_;
  bool sums_lengths_;  ///< Back ends sum only squares.
  bool refines_;
  std::vector<ClassId> ids_;  ///< Of each label.
  SampleType id_type_;
  ClassAreas areas_;
  tbb::enumerable_thread_specific<std::vector<std::uint64_t>> counts_;
  tbb::enumerable_thread_specific<ExactSum> lengths_;
};

}  // namespace geocluster
