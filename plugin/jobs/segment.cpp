#include "geocluster/plugin/jobs/segment.hpp"

#include <fmt/format.h>

#include <mutex>
#include <optional>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/jobs/classifier.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/map_output.hpp"
#include "geocluster/plugin/jobs/map_steps.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/jobs/survey.hpp"
#include "geocluster/plugin/jobs/usable_memory.hpp"
#include "geocluster/plugin/regions/region_layers.hpp"
#include "geocluster/plugin/regions/strips.hpp"
#include "geocluster/plugin/segments/filters.hpp"
#include "geocluster/plugin/segments/segment_means.hpp"
#include "geocluster/plugin/segments/segmenter.hpp"

namespace geocluster {
namespace {

// The matrices of one band of one block, while it is filtered.
constexpr std::size_t kFilterBytes = std::size_t{8} << 20;
constexpr std::size_t kSegmentsPerScoredClass = 10;

/// Counts the pixels that a source leaves out, however often each block is read.
class CountingSource final : public SampleSource {
 public:
  explicit CountingSource(const PixelSource& source)
      : source_(source), is_counted_(source.block_count()) {}

  std::size_t block_count() const override { return source_.block_count(); }
  SampleBlock read(std::size_t block) const override {
    RasterBlock contents = source_.read_block(block);
    const std::scoped_lock lock(mutex_);
    if (!is_counted_[block]) dropped_ += contents.dropped;
    is_counted_[block] = true;
    return std::move(contents.valid);
  }
  const DroppedPixels& dropped() const { return dropped_; }

 private:
  const PixelSource& source_;
  mutable std::mutex mutex_;
  mutable std::vector<bool> is_counted_;
  mutable DroppedPixels dropped_;
};

RasterLayout begin_segmenting(const SegmentOptions& options, RasterReport& report,
                              const Progress& progress) {
  const Model* saved = begin_classifying(options, report);
  RasterLayout layout =
      describe_rasters(options.inputs, options.raster, report.notes, saved, progress);
  report.input = with_fractions(options.texture ? with_texture(layout) : layout);
  return layout;
}

class SegmentJob {
 public:
  SegmentJob(const SegmentOptions& options, const Progress& progress)
      : options_(options),
        progress_(progress),
        names_(name_outputs(options, {{{"--statistics", options.statistics},
                                       {"--classes", options.classes},
                                       {"--save-model", options.save_model}},
                                      options.steps.outputs()})),
        format_(options.format, options.output, options.creation_options),
        layout_(begin_segmenting(options, report_, progress)),
        steps_(options, options.steps, layout_.grid, options.raster.open_options, report_),
        outputs_(options, names_, steps_.with_files(with_given_files(options, layout_.files))),
        map_(format_, outputs_[options.output]) {
    if (!options.statistics.empty()) {
      table_format_.emplace("", options.statistics).require_no_other_layers();
    }
    if (!options.classes.empty()) {
      class_map_.emplace(class_format_.emplace("", options.classes, std::vector<std::string>()),
                         outputs_[options.classes]);
      classifier_.emplace(options, report_);
    }
    memory_ = plan_memory(options.memory_budget(), options.thread_count(),
                          classifier_ ? report_.input : layout_, workload());
    report_.threads = memory_.threads;
    memory_.add_note(report_.notes);
  }

  JobOutcome run() {
    run_on_threads(memory_.threads, [&] {
      write_rasters(progress_.part(0, map_.share()));
      map_.finish(options_.memory_budget(), report_.notes, progress_);
      if (class_map_) class_map_->finish(options_.memory_budget(), report_.notes, progress_);
    });
    classifier_ ? note_outcome(options_, report_) : note_pixels(report_);
    report_.seconds.total = whole_job_.lap();
    save_model(options_, report_.model, outputs_);
    end_job(options_, [&] { return to_json(); }, outputs_, progress_);
    return {report_.notes, report_.summary};
  }

 private:
  bool measures() const { return table_format_ || classifier_ || !options_.steps.polygons.empty(); }

  Workload workload() const {
    Workload work = classifier_ ? classifier_->workload() : Workload();
    const std::size_t bands = report_.input.bands.size();
    const MemoryNeed filters{0, options_.smooth || options_.texture ? kFilterBytes : 0};
    MemoryNeed after = steps_.need(bands, sizeof(std::uint32_t));
    if (measures() || steps_.has_work()) {
      after = after + MapPixels::need(layout_.size(), SampleType::kFloat64);
      after.per_thread =
          std::max(after.per_thread, StripLimits(bands).bytes(layout_.size(), bands));
    }
    if (classifier_) after = after + MapPixels::need(layout_.size(), class_type(work.largest_id));
    const MemoryNeed merging = segmenting_need(report_.input);
    work.regions = filters + MemoryNeed{std::max(merging.shared, after.shared),
                                        std::max(merging.per_thread, after.per_thread)};
    work.image_cache = strip_cache_need(layout_);
    work.whole_image_bytes = CachedImage::bytes_of(layout_, layout_.size());
    return work;
  }

  void write_rasters(const Progress& progress) {
    const CacheLimit cache(memory_.gdal_cache_bytes, memory_.open_sources);
    const RasterSource source(layout_, memory_.shared_piece_bytes);
    const CountingSource counting(source);
    const CachedImage plain(counting, layout_, memory_.image_cache_bytes);
    std::optional<TexturedImage> textured;
    if (options_.texture) textured.emplace(plain, static_cast<int>(*options_.texture));
    const Image& image = textured ? static_cast<const Image&>(*textured) : plain;

    const double share = measures() ? 0.5 : 1;
    Stopwatch stopwatch;
    const ImageSurvey survey(image, progress.part(0, 0.2 * share));
    require_valid_pixels(layout_, survey.statistics.count, counting.dropped());
    require_within_limits(image.layout(), survey.statistics);
    report_.samples = survey.statistics.count;
    report_.seconds.read = stopwatch.lap();
    merge(image, survey, progress.part(0.2 * share, share));
    merging_seconds_ = stopwatch.lap();
    if (measures() || steps_.has_work()) describe(image, progress.part(share, 1));
    report_.dropped = counting.dropped();
  }

  void merge(const Image& image, const ImageSurvey& survey, const Progress& progress) {
    const std::vector<double> deviations =
        choose_deviations(options_.scale, survey.statistics, image.layout().units());
    if (!deviations.empty() && options_.scale == ScaleMode::kAuto && !classifier_) {
      note_standardizing(report_.notes);
    }
    const SegmentPlan plan{
        survey.scales(image.layout(), deviations),
        {static_cast<float>(coarseness()), static_cast<float>(options_.min_size)},
        segmenting_need(report_.input).shared + options_.memory_budget() / 2};
    std::optional<SmoothedImage> smoothed;
    if (options_.smooth) smoothed.emplace(image, static_cast<int>(*options_.smooth), plan.scales);
    ScratchFile scratch(outputs_[options_.output].scratch_file("nodes"), options_.output);
    count_ = write_segments(smoothed ? *smoothed : image, plan, scratch, map_.target(),
                            report_.notes, progress);
  }

  /// All that follows from the segments.
  void describe(const Image& image, const Progress& progress) {
    return_freed_memory();
    const ClassMap segments = reopen_map(map_.target(), {});
    const MapPixels ids(segments.layout);
    RegionSource source{segments, ids.image()};
    const ScratchFile scratch(outputs_[options_.output].scratch_file("table"), options_.output);
    std::optional<SegmentTable> table;
    if (measures()) {
      source.segments = &table.emplace(ids.image(), image, scratch, progress.part(0, 0.2));
    }

    std::optional<ClassMap> classes;
    if (table && classifier_ && class_map_) {
      require_enough_segments();
      const SegmentMeans means(report_.input, ids.image(), *table);
      classifier_->run(means, memory_, LabelFiles{class_map_->target(), {}, {}, {}}, false,
                       progress.part(0.2, 0.5));
      classifier_->release();
      return_freed_memory();
      source.segment_classes =
          &classes.emplace(reopen_map(class_map_->target(), report_.map_legend())).legend;
      const MapPixels labels(classes->layout);
      if (table_format_ || !options_.steps.polygons.empty()) {
        table->take_classes(ids.image(), labels.image(), progress.part(0.5, 0.55));
      }
      steps_.examine(*classes, labels.image(), &image, outputs_, progress.part(0.55, 0.6));
    } else {
      steps_.examine(segments, ids.image(), &image, outputs_, progress.part(0.2, 0.6));
    }
    if (table_format_) {
      write_statistics(source, {*table_format_, outputs_[options_.statistics]}, report_.notes,
                       progress.part(0.6, 0.7));
    }
    steps_.polygonize(source, outputs_, progress.part(0.7, 1));
  }

  void require_enough_segments() const {
    if (count_ == 1 && options_.model.empty()) {
      throw Error("there is only one segment to cluster; lower --coarseness or --min-size");
    }
    // The scores take a segment's pixels for samples that agree perfectly.
    if (const auto& k = options_.fit.k;
        k && k->is_choice() && count_ < kSegmentsPerScoredClass * k->high) {
      throw Error(
          fmt::format("{} segments are too few to choose among up to {} classes; give -k as one "
                      "number, or lower --coarseness",
                      count_, k->high));
    }
  }

  double coarseness() const {
    return options_.coarseness.value_or(SegmentOptions::kUsualCoarseness);
  }

  Json to_json() const {
    Json json{{"segments", count_}, {"coarseness", coarseness()}, {"min_size", options_.min_size}};
    if (classifier_) {
      json.update(geocluster::to_json(report_));
    } else {
      json.update(describe_pixels(report_));
      json.update({{"threads", report_.threads},
                   {"samples", report_.samples},
                   {"notes", report_.notes},
                   {"seconds", geocluster::to_json(report_.seconds)}});
    }
    json["seconds"]["segment"] = merging_seconds_;
    return steps_.add_findings(std::move(json));
  }

  Stopwatch whole_job_;
  const SegmentOptions& options_;
  const Progress& progress_;
  std::vector<NamedOutput> names_;
  RasterFormat format_;
  RasterReport report_;  ///< Its input has the bands of the segments' means.
  RasterLayout layout_;
  MapSteps steps_;
  JobOutputs outputs_;
  MapOutput map_;
  std::optional<VectorFormat> table_format_;
  std::optional<RasterFormat> class_format_;
  std::optional<MapOutput> class_map_;
  std::optional<Classifier> classifier_;
  MemoryPlan memory_;
  std::uint32_t count_ = 0;
  double merging_seconds_ = 0;
};

}  // namespace

JobOutcome segment(const SegmentOptions& options, const Progress& progress) {
  require_consistent(options);
  return SegmentJob(options, progress).run();
}

}  // namespace geocluster
