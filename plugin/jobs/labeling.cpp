#include "geocluster/plugin/jobs/labeling.hpp"

#include <cmath>
#include <list>
#include <utility>

#include "geocluster/core/parallel.hpp"
#include "geocluster/core/stream.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/output/membership_raster.hpp"
#include "geocluster/plugin/output/painting.hpp"
#include "geocluster/plugin/regions/class_map.hpp"

namespace geocluster {
namespace {

/// The map, and the rasters that say how well each pixel fits its class.
class Outputs {
 public:
  /// One window of each raster.
  struct Painted {
    std::size_t index = 0;
    Pixels map{};
    std::vector<Pixels> measures{};
    Pixels memberships{};
  };

  Outputs(const LabelFiles& files, ClassPainter& painter, RasterReport& report)
      : layout_(report.input),
        painter_(painter),
        map_(files.map, layout_.grid, {to_gdal(painter.id_type()), 0, kClassBand}, report.notes,
             report.map_legend()) {
    const auto add = [&](const auto& target, const char* description, Measure measure) {
      if (!target) return;
      measures_.push_back(std::move(measure));
      rasters_.emplace_back(*target, layout_.grid, BandFormat{GDT_Float32, NAN, description},
                            report.notes);
    };
    const Labeler& labeler = painter.labeler();
    add(files.distance, "distance",
        [&](double squared, Label) { return labeler.distance(squared); });
    add(files.confidence, "confidence",
        [&](double squared, Label label) { return labeler.confidence(squared, label); });
    if (const auto& target = files.memberships) {
      memberships_.emplace(*target, layout_.grid, report.model,
                           report.model.stored_rules(layout_.units()), report.notes);
    }
  }

  /// Thread-safe.
  Painted paint_window(std::size_t index, Assigner& assigner) {
    LabeledBlock block = assigner.assign(index, painter_.needs_samples() || memberships_);
    const std::vector<double> squares = painter_.settle(block);
    const Window window = layout_.tiling[index];
    const Label* labels = block.labels.data();
    Painted painted{index};
    if (memberships_) painted.memberships = memberships_->paint(window, block);
    for (const Measure& measure : measures_) {
      painted.measures.push_back(
          paint(window, layout_.size().width, block.indices, NAN,
                [&](std::size_t i) { return measure(squares[i], labels[i]); }));
    }
    painted.map = painter_.paint_ids(index, block, squares);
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

  void close(const MapLegend& legend) {
    map_.close(legend);
    for (TiledRaster& raster : rasters_) raster.close();
    if (memberships_) memberships_->raster().close();
  }

 private:
  using Measure = std::function<double(double, Label)>;

  const RasterLayout& layout_;
  ClassPainter& painter_;
  TiledRaster map_;
  std::vector<Measure> measures_;
  std::list<TiledRaster> rasters_;  ///< Of each measure.
  std::optional<MembershipRaster> memberships_;
};

void label_to(const LabelFiles& files, Assigner& assigner, RasterReport& report,
              const Progress& progress) {
  Stopwatch stopwatch;
  ClassPainter painter(report, files.distance || files.confidence);
  Outputs outputs(files, painter, report);
  const std::size_t windows = report.input.tiling.count();
  const auto write = [&](const Outputs::Painted& painted) {
    outputs.write(painted);
    progress.report(static_cast<double>(painted.index + 1) / static_cast<double>(windows));
  };
  stream_each(
      windows, [&](std::size_t index) { return outputs.paint_window(index, assigner); }, write);
  painter.finish(assigner.finish(), report);
  report.seconds.label = stopwatch.lap();
  outputs.close(report.map_legend());
  report.seconds.write = stopwatch.lap();
}

void label_to(const LabelSink& sink, Assigner& assigner, RasterReport& report,
              const Progress& progress) {
  Stopwatch stopwatch;
  ClassPainter painter(report);
  const std::size_t windows = report.input.tiling.count();
  parallel_each(windows, [&](std::size_t index) {
    progress.report(static_cast<double>(index) / static_cast<double>(windows));
    sink(index, painter.paint_ids(index, assigner));
  });
  painter.finish(assigner.finish(), report);
  report.seconds.label = stopwatch.lap();
}

}  // namespace

void label_raster(Assigner& assigner, const LabelTargets& targets, RasterReport& report,
                  const Progress& progress) {
  report.classes = make_legend(report.model);
  std::visit([&](const auto& target) { label_to(target, assigner, report, progress); }, targets);
}

}  // namespace geocluster
