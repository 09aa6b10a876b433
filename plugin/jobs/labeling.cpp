#include "geocluster/plugin/jobs/labeling.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <list>
#include <utility>

#include "geocluster/core/labeler.hpp"
#include "geocluster/core/stream.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/output/class_areas.hpp"
#include "geocluster/plugin/output/membership_raster.hpp"
#include "geocluster/plugin/output/painting.hpp"
#include "geocluster/plugin/regions/class_map.hpp"

namespace geocluster {
namespace {

using Pixels = std::vector<std::byte>;

/// The map, and the rasters that say how well each pixel fits its class.
class Outputs {
 public:
  /// One window of each raster.
  struct Painted {
    std::size_t index = 0;
    Pixels map;
    std::vector<Pixels> measures{};
    Pixels memberships{};
  };

  Outputs(const LabelTargets& targets, const Labeler& labeler, RasterReport& report)
      : layout_(report.input),
        labeler_(labeler),
        sums_lengths_(!report.model.sums_squares()),
        id_type_(class_type(report.model.largest_id())),
        map_(targets.map, layout_.grid, {to_gdal(id_type_), 0, kClassBand}, report.notes,
             report.map_legend()),
        areas_(layout_.grid.own(), labeler.rejected() + 1U),
        counts_(std::vector<std::uint64_t>(labeler.rejected() + 1U)) {
    for (const ModelClass& entry : report.model.classes) ids_.push_back(entry.id);
    ids_.push_back(0);
    const auto add = [&](const auto& target, const char* description, Measure measure) {
      if (!target) return;
      measures_.push_back(std::move(measure));
      rasters_.emplace_back(*target, layout_.grid, BandFormat{GDT_Float32, NAN, description},
                            report.notes);
    };
    add(targets.distance, "distance",
        [&](double squared, Label) { return labeler.distance(squared); });
    add(targets.confidence, "confidence",
        [&](double squared, Label label) { return labeler.confidence(squared, label); });
    if (const auto& target = targets.memberships) {
      memberships_.emplace(*target, layout_.grid, report.model,
                           report.model.stored_rules(layout_.units()), report.notes);
    }
  }

  bool needs_samples() const { return sums_lengths_ || refines() || memberships_; }

  /// Thread-safe.
  Painted paint_window(std::size_t index, LabeledBlock block) {
    std::vector<double> squares;
    if (sums_lengths_) {
      squares = labeler_.find_nearest(block.samples.view(), block.labels);
      ExactSum& sum = lengths_.local();
      for (const double squared : squares) sum.add(labeler_.length(squared));
    }
    if (refines() && (!sums_lengths_ || labeler_.uses_likelihood())) {
      squares = labeler_.refine(block.samples.view(), block.labels);
    }
    const Window window = layout_.tiling[index];
    const int width = layout_.size().width;
    const Label* labels = block.labels.data();
    Painted painted{index, {}};
    if (memberships_) painted.memberships = memberships_->paint(window, block);
    for (const Measure& measure : measures_) {
      painted.measures.push_back(paint(window, width, block.indices, NAN, [&](std::size_t i) {
        return measure(squares[i], labels[i]);
      }));
    }

    if (!labeler_.keeps_nearest()) {
      labeler_.reject(squares, block.labels);
      std::vector<std::uint64_t>& counts = counts_.local();
      for (const Label label : block.labels) ++counts[label];
    }
    areas_.add(block);
    painted.map = with_type(id_type_, [&]<typename T>() {
      return paint(window, width, block.indices, T{0},
                   [ids = ids_.data(), labels](std::size_t i) { return ids[labels[i]]; });
    });
    return painted;
  }

  void write(const Painted& painted) {
    map_.write(layout_.tiling[painted.index], painted.map);
    auto pixels = painted.measures.begin();
    for (TiledRaster& raster : rasters_) raster.write(layout_.tiling[painted.index], *pixels++);
    if (memberships_) {
      memberships_->raster().write(layout_.tiling[painted.index], painted.memberships);
    }
  }

  /// `nearest` counts the samples by their nearest centres.
  void close(const std::vector<std::uint64_t>& nearest, RasterReport& report) {
    const auto count = [&](std::size_t label) {
      std::uint64_t sum = 0;
      for (const std::vector<std::uint64_t>& counts : counts_) sum += counts[label];
      return sum;
    };
    if (sums_lengths_) {
      ExactSum sum;
      for (const ExactSum& part : lengths_) sum += part;
      report.distance_sum = sum.value();
    }
    report.rejected = count(labeler_.rejected());
    for (LegendEntry& entry : report.classes) {
      entry.count = labeler_.keeps_nearest() ? nearest[entry.cluster] : count(entry.cluster);
      entry.area = areas_.square_meters(entry.cluster, entry.count);
    }
    map_.close(report.map_legend());
    for (TiledRaster& raster : rasters_) raster.close();
    if (memberships_) memberships_->raster().close();
  }

 private:
  using Measure = std::function<double(double, Label)>;

  bool refines() const { return !labeler_.keeps_nearest() || !measures_.empty(); }

  const RasterLayout& layout_;
  const Labeler& labeler_;
  bool sums_lengths_;         ///< Back ends sum only squares.
  std::vector<ClassId> ids_;  ///< Of each label.
  SampleType id_type_;
  TiledRaster map_;
  std::vector<Measure> measures_;
  std::list<TiledRaster> rasters_;  ///< Of each measure.
  std::optional<MembershipRaster> memberships_;
  ClassAreas areas_;
  tbb::enumerable_thread_specific<std::vector<std::uint64_t>> counts_;
  tbb::enumerable_thread_specific<ExactSum> lengths_;
};

}  // namespace

void label_raster(Assigner& assigner, const LabelTargets& targets, RasterReport& report,
                  const Progress& progress) {
  Stopwatch stopwatch;
  const Features features(report.model.preprocessing, report.input.units());
  const Labeler labeler(report.model, features);
  report.classes = make_legend(report.model);
  Outputs outputs(targets, labeler, report);

  const std::size_t windows = report.input.tiling.count();
  const auto label = [&](std::size_t index) {
    return outputs.paint_window(index, assigner.assign(index, outputs.needs_samples()));
  };
  const auto write = [&](const Outputs::Painted& painted) {
    outputs.write(painted);
    progress.report(static_cast<double>(painted.index + 1) / static_cast<double>(windows));
  };
  stream_each(windows, label, write);

  const Assigner::Totals totals = assigner.finish();
  report.distance_sum = totals.squared_error * features.distance_unit();
  report.seconds.label = stopwatch.lap();
  outputs.close(totals.counts, report);
  report.seconds.write = stopwatch.lap();
}

}  // namespace geocluster
