#pragma once

#include <tbb/task_arena.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "geocluster/gdal_driver/fits.hpp"
#include "geocluster/plugin/input/raster_source.hpp"
#include "geocluster/plugin/jobs/classifier.hpp"
#include "geocluster/plugin/jobs/streaming.hpp"

namespace geocluster::driver {

/// A class map whose windows are labelled when they are asked for. For one thread at a time.
class Classification {
 public:
  /// Throws Error. A fit waits until it is needed, since GDAL opens datasets just to list their
  /// files.
  explicit Classification(Request request);
  Classification(const Classification&) = delete;
  Classification& operator=(const Classification&) = delete;

  const RasterLayout& layout() const { return report_.input; }
  SampleType id_type() const { return id_type_; }
  /// Fits, unless it has a model. The functions below need that. Throws Error, the same each time.
  void prepare();

  /// It has counts and areas only after a fit.
  MapLegend legend() const;
  /// All that it reads.
  std::set<std::filesystem::path> files() const;
  /// Those since the last call.
  Notes take_notes() { return std::exchange(report_.notes, {}); }

  bool can_keep(std::size_t windows) const;
  /// Shows each of those windows, which rise, to `take`, from many threads. Throws Error.
  void visit(const std::vector<std::size_t>& windows,
             const std::function<void(std::size_t, const Pixels&)>& take);

 private:
  /// Labels what is not in the cache.
  struct Labeling {
    Labeling(RasterReport& report, const MemoryPlan& memory, FutureDevice device);

    RasterSource source;
    Streaming streaming;
    ClassPainter painter;
  };

  MemoryPlan plan(Workload work) const;
  std::size_t cache_bytes() const;
  std::size_t window_bytes(std::size_t window) const;
  void require_unchanged_inputs() const;
  void take_fit();
  SharedFit fit();
  void begin_labeling();
  std::shared_ptr<const Shared<Pixels>> label(std::size_t window);
  void label_if_readable(std::size_t window);
  std::vector<std::size_t> with_next_ones(std::vector<std::size_t> windows);
  void require_model_units();

  Request request_;
  ClassifyOptions options_;
  RasterReport report_;
  std::map<std::string, std::optional<std::string>> input_versions_;
  FutureDevice device_;  ///< For labelling.
  SampleType id_type_ = SampleType::kUInt8;

  Shared<bool> is_prepared_;
  std::shared_ptr<WindowCache> windows_;
  tbb::task_arena arena_;
  std::unique_ptr<Labeling> labeling_;
  std::size_t next_window_ = 0;  ///< That a reader who goes in order will want labelled.
  std::atomic<std::size_t> labelled_ = 0;
  bool units_are_settled_ = false;
};

}  // namespace geocluster::driver
