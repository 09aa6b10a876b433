#include "geocluster/gdal_driver/classification.hpp"

#include <algorithm>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/gdal_driver/open_options.hpp"
#include "geocluster/plugin/jobs/job_steps.hpp"
#include "geocluster/plugin/jobs/unit_check.hpp"
#include "geocluster/plugin/jobs/usable_memory.hpp"

namespace geocluster::driver {
namespace {

constexpr std::size_t kLargestCache = 512 * kMebibyte;
constexpr std::size_t kWindowsThatJudgeUnits = 64;
constexpr std::size_t kWindowsBetweenTrims = 64;

[[noreturn]] void refuse_nesting() {
  throw Error(
      "a classification cannot refer to itself, or be the input of another; save the inner one "
      "with gdal_translate");
}

RasterLayout describe(const ClassifyOptions& options, const Model* saved, Notes& notes) {
  const ReadSettings marks_this_thread;
  RasterLayout layout = describe_rasters(options.inputs, options.raster, notes, saved);
  // A VRT opens its sources only when they are read.
  for (const Layer& layer : layout.layers) {
    for (const std::string& source : layer.raster.sources.rasters) {
      if (is_connection(source.c_str()) || is_description(source.c_str())) refuse_nesting();
    }
  }
  return layout;
}

}  // namespace

Classification::Labeling::Labeling(RasterReport& report, const MemoryPlan& memory,
                                   FutureDevice device)
    : source(report.input, memory.shared_piece_bytes),
      streaming(source, std::move(device), 0, report),
      painter(report) {
  streaming.forgo_totals();
}

Classification::Classification(Request request) : request_(std::move(request)) {
  if (ReadSettings::hold()) refuse_nesting();
  apply(request_, options_);
  const Model* saved = begin_classifying(options_, report_);
  report_.input = describe(options_, saved, report_.notes);
  for (const Layer& layer : layout().layers) {
    input_versions_[layer.raster.path] = version_of(layer.raster.path);
  }
  // Decoding takes longer than labelling, so a GPU is started only on request.
  device_ = already_started(start_device(options_.device, false, options_.gpu_memory).get());
  const Workload work = Classifier(options_, report_).workload();
  plan(work);  // Too little memory is refused now.
  // GDAL needs the type now. Affinity propagation has no bound on its classes.
  const bool is_surely_byte =
      class_type(work.largest_id) == SampleType::kUInt8 && options_.fit.method != Method::kAffinity;
  if (saved != nullptr || !is_surely_byte) prepare();
}

void Classification::prepare() {
  is_prepared_.read_unless_begun([&] {
    if (options_.model.empty()) {
      take_fit();
    } else {
      report_.classes = make_legend(report_.model);
    }
    begin_labeling();
    return true;
  });
  is_prepared_.get();
}

/// Threads open them again, and must find what was described.
void Classification::require_unchanged_inputs() const {
  for (const auto& [file, version] : input_versions_) {
    if (version && version_of(file) != version) {
      throw Error(file + " has changed since it was opened; open the classification again");
    }
  }
}

std::set<std::filesystem::path> Classification::files() const {
  std::set<std::filesystem::path> all = with_given_files(options_, layout().files);
  all.erase("");
  return all;
}

void Classification::take_fit() {
  require_unchanged_inputs();
  SharedFit fitted = fit_once(request_, files(), [&] { return fit(); });
  report_.model = std::move(fitted.model);
  report_.classes = std::move(fitted.classes);
  windows_ = fitted.windows.lock();
  units_are_settled_ = true;
}

void Classification::begin_labeling() {
  id_type_ = class_type(report_.model.largest_id());
  if (!windows_) windows_ = std::make_shared<WindowCache>(cache_bytes());
  const MemoryPlan memory = plan(workload_of(options_, report_.model));
  arena_.initialize(memory.threads);
  labeling_ = std::make_unique<Labeling>(report_, memory, device_);
}

MapLegend Classification::legend() const {
  MapLegend legend = report_.map_legend();
  legend.is_counted = options_.model.empty();
  return legend;
}

std::size_t Classification::cache_bytes() const {
  return std::min(
      {layout().size().pixels() * sizeof(ClassId), options_.memory_budget() / 4, kLargestCache});
}

std::size_t Classification::window_bytes(std::size_t window) const {
  return layout().tiling[window].size.pixels() * size_of(id_type());
}

bool Classification::can_keep(std::size_t windows) const {
  const std::uint64_t pixels =
      std::min(windows * layout().tiling.tile.pixels(), layout().size().pixels());
  return pixels * size_of(id_type()) <= windows_->capacity();
}

MemoryPlan Classification::plan(Workload work) const {
  work.writes_map = false;
  work.regions.shared = cache_bytes();
  return plan_memory(options_.memory_budget(), threads_as_guest(options_), layout(), work);
}

/// The last pass of a fit gives the counts, and its labels are kept as far as there is room.
SharedFit Classification::fit() {
  windows_ = std::make_shared<WindowCache>(cache_bytes());
  const LabelSink keep = [&](std::size_t window, Pixels ids) {
    windows_->get(window, ids.size(), [&] { return std::move(ids); });
  };
  Classifier classifier(options_, report_);
  const MemoryPlan memory = plan(classifier.workload());
  tbb::task_arena(memory.threads).execute([&] {
    const RasterSource source(layout(), memory.shared_piece_bytes);
    classifier.run(source, memory, keep, false, {});
    classifier.release();
  });
  return_freed_memory();
  note_outcome(options_, report_);
  return {report_.model, report_.classes, windows_};
}

std::shared_ptr<const Shared<Pixels>> Classification::label(std::size_t window) {
  return windows_->get(window, window_bytes(window), [&] {
    // What is kept of each window pins the holes that GDAL's blocks leave in the heap.
    if (++labelled_ % kWindowsBetweenTrims == 0) return_freed_memory();
    return labeling_->painter.paint_ids(window, labeling_->streaming);
  });
}

void Classification::label_if_readable(std::size_t window) try {
  label(window);
} catch (const Error& error) {
  // It fails again if it is ever asked for.
  CPLDebug(kName, "%s", error.what());
}

/// If the reader goes in order, threads that would be idle label the windows that follow.
std::vector<std::size_t> Classification::with_next_ones(std::vector<std::size_t> windows) {
  const auto is_missing = [&](std::size_t window) { return !windows_->holds(window); };
  const auto first = std::ranges::find_if(windows, is_missing);
  if (first == windows.end()) return windows;
  const auto threads = static_cast<std::size_t>(arena_.max_concurrency());
  const bool goes_in_order = *first == next_window_ && can_keep(windows.size() + 2 * threads);
  auto missing = static_cast<std::size_t>(std::ranges::count_if(windows, is_missing));
  while (goes_in_order && missing++ % threads != 0 &&
         windows.back() + 1 < layout().tiling.count()) {
    windows.push_back(windows.back() + 1);
  }
  next_window_ = windows.back() + 1;
  return windows;
}

void Classification::visit(const std::vector<std::size_t>& windows,
                           const std::function<void(std::size_t, const Pixels&)>& take) {
  const auto is_kept = [&](std::size_t window) { return windows_->holds(window); };
  if (!std::ranges::all_of(windows, is_kept)) require_unchanged_inputs();
  const std::vector<std::size_t> all = with_next_ones(windows);
  arena_.execute([&] {
    parallel_each(all.size(), [&](std::size_t i) {
      if (i < windows.size()) {
        take(all[i], label(all[i])->get());
      } else {
        label_if_readable(all[i]);
      }
    });
    if (!units_are_settled_) require_model_units();
  });
}

/// The command judges by the whole image. Here the first windows do, unless they look wrong: they
/// may be all cloud or water.
void Classification::require_model_units() {
  Streaming& streaming = labeling_->streaming;
  const auto look_wrong = [&] {
    return is_in_other_units(report_.model, layout(), streaming.seen());
  };
  if (look_wrong()) {
    const std::size_t count = layout().tiling.count();
    const std::size_t judges = std::min(count, kWindowsThatJudgeUnits);
    parallel_each(judges, [&](std::size_t i) { label(i * count / judges); });
    check_units(report_.model, layout(), streaming.seen(), report_.notes);
  }
  units_are_settled_ = streaming.seen().count >= kFewestToJudgeUnits;
}

}  // namespace geocluster::driver
