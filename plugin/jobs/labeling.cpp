#include "geocluster/plugin/jobs/labeling.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace geocluster {
namespace {

struct PaintedWindow {
  std::size_t index = 0;
  std::vector<std::byte> pixels;
};

/// The class id of each pixel of `window`, or 0 where there is no sample.
std::vector<std::byte> paint(const LabeledBlock& block, const Model& model, const Window& window,
                             int raster_width) {
  return with_type(class_type(model.class_ids.size()), [&]<typename T>() {
    std::vector<std::byte> pixels(window.size.pixels() * sizeof(T));
    const auto width = static_cast<std::uint64_t>(raster_width);
    const Label* labels = block.labels.data();
    for (const IndexRun& run : block.indices) {
      const int x = static_cast<int>(run.first % width) - window.x;
      const int y = static_cast<int>(run.first / width) - window.y;
      T* target = reinterpret_cast<T*>(pixels.data()) + Size{window.size.width, y}.pixels() + x;
      std::transform(
          labels, labels + run.count, target,
          [ids = model.class_ids.data()](Label label) { return static_cast<T>(ids[label]); });
      labels += run.count;
    }
    return pixels;
  });
}

}  // namespace

Tally label_raster(SampleStore& store, const SampleSpace& space, const Model& model,
                   const Tiling& tiling, ClassAreas& areas, ClassRaster& output,
                   const Progress& progress) {
  std::size_t next = 0;
  const auto count_off = [&](tbb::flow_control& control) {
    if (next == tiling.count()) control.stop();
    return next++;
  };
  const auto label = [&](std::size_t index) {
    const LabeledBlock block = store.labels(index);
    areas.add(block);
    return PaintedWindow{index, paint(block, model, tiling[index], tiling.raster.width)};
  };
  const auto write = [&](const PaintedWindow& window) {
    output.write(tiling[window.index], window.pixels);
    progress.report(static_cast<double>(window.index + 1) / static_cast<double>(tiling.count()));
  };

  using enum tbb::filter_mode;
  store.begin_pass(space, model.centers);
  tbb::parallel_pipeline(2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                         tbb::make_filter<void, std::size_t>(serial_in_order, count_off) &
                             tbb::make_filter<std::size_t, PaintedWindow>(parallel, label) &
                             tbb::make_filter<PaintedWindow, void>(serial_in_order, write));
  return store.end_pass();
}

}  // namespace geocluster
