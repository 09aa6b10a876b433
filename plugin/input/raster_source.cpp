#include "geocluster/plugin/input/raster_source.hpp"

#include <algorithm>
#include <utility>

#include "geocluster/core/parallel.hpp"
#include "geocluster/plugin/input/resample.hpp"

namespace geocluster {
namespace {

// Of all threads together. With two files each, it keeps clear of the usual limit on open files.
constexpr std::size_t kMostHandles = 320;

/// The order in which layers are read. Each step can spare the later ones.
enum class Step : std::uint8_t { kMask, kPixels, kDoubtfulFill };

Step step_of(const Layer& layer) {
  if (layer.is_mask()) return Step::kMask;
  const bool needed =
      !layer.bands.empty() || layer.screen || layer.fill.scope != FillRule::Scope::kWholeStack;
  return needed ? Step::kPixels : Step::kDoubtfulFill;
}

}  // namespace

/// Gathers the layers into one window of the map.
class RasterSource::Assembly {
 public:
  Assembly(const RasterSource& source, const Window& window)
      : source_(source), layout_(source.layout_), window_(window) {}

  RasterBlock finish() && {
    using namespace finding;
    add_layers(Step::kMask);
    if (!all_pixels_have(kOffMask)) add_layers(Step::kPixels);
    if (!all_pixels_have(kOffMask | kUnusable | kNotZero)) add_layers(Step::kDoubtfulFill);
    if (samples_.view().data == nullptr) samples_ = {layout_.type, layout_.bands.size(), 0};
    RasterBlock block;
    block.valid = keep_valid(std::move(samples_), findings_, window_, layout_, block.dropped);
    return block;
  }

 private:
  /// What the window needs of one layer: either a piece of its own, or shared ones.
  struct Need {
    std::size_t layer = 0;
    Lookup lookup;
    Piece own{};
    std::vector<std::shared_ptr<Shared<Piece>>> shared{};
  };

  bool all_pixels_have(std::uint8_t bits) const {
    return !findings_.empty() && all_have(findings_, bits);
  }

  void join(Findings more) {
    if (findings_.empty()) {
      findings_ = std::move(more);
    } else {
      add_findings(more, findings_);
    }
  }

  void add_layers(Step step) {
    std::vector<Need> needs;
    for (std::size_t i = 0; i < layout_.layers.size(); ++i) {
      const Layer& layer = layout_.layers[i];
      if (step_of(layer) != step) continue;
      Lookup lookup = layer.placement.look_up(window_);
      if (lookup.reach.size.pixels() > 0) {
        needs.push_back({i, std::move(lookup)});
      } else if (const std::uint8_t outside = finding_outside(layer); outside != 0) {
        join(Findings(window_.size.pixels(), outside));
        return;
      }
    }
    read(needs);
    for (Need& need : needs) place(need);
  }

  /// Shared pieces go first, so that a thread has its own to read while another finishes those.
  void read(std::vector<Need>& needs) const {
    std::vector<std::function<void()>> tasks;
    for (Need& need : needs) {
      const Layer& layer = layout_.layers[need.layer];
      if (!layer.chunks) continue;
      for (const std::size_t chunk : layer.chunks->covering(need.lookup.reach)) {
        const Window part = (*layer.chunks)[chunk];
        const auto piece = source_.cache_.find({need.layer, chunk},
                                               part.size.pixels() * layout_.piece_bytes(layer));
        need.shared.push_back(piece);
        tasks.emplace_back([this, &need, part, piece] {
          piece->read_unless_begun([&] { return source_.read_piece(need.layer, part); });
        });
      }
    }
    for (Need& need : needs) {
      if (!need.shared.empty()) continue;
      tasks.emplace_back([&] { need.own = source_.read_piece(need.layer, need.lookup.reach); });
    }
    parallel_each(tasks.size(), [&](std::size_t i) { tasks[i](); });
  }

  void place(Need& need) {
    const Layer& layer = layout_.layers[need.layer];
    const std::size_t pixels = window_.size.pixels();
    const bool fits = layer.placement.is_shifted_copy() && need.own.findings.size() == pixels;
    if (fits && layer.bands.size() == layout_.bands.size()) {
      samples_ = std::move(need.own.values);
      join(std::move(need.own.findings));
      return;
    }
    if (!layer.bands.empty() && samples_.view().data == nullptr) {
      samples_ = {layout_.type, layout_.bands.size(), pixels};
    }
    Findings found(pixels, finding_outside(layer));
    const auto copy = [&](const Piece& piece) {
      resample(piece, need.lookup, layer.first_feature, samples_, found);
    };
    if (need.shared.empty()) copy(std::exchange(need.own, {}));
    for (const auto& piece : need.shared) copy(piece->get());
    join(std::move(found));
  }

  const RasterSource& source_;
  const RasterLayout& layout_;
  Window window_;
  SampleBuffer samples_;
  Findings findings_;
};

Piece RasterSource::read_piece(std::size_t layer, const Window& window) const {
  const Layer& own = layout_.layers[layer];
  if (own.area) return draw_piece(*own.area, window);
  std::vector<Dataset>& handles = handles_.local();
  handles.resize(layout_.layers.size());
  Dataset handle = std::move(handles[layer]);
  if (!handle) handle = open_raster(own.raster.path, own.raster.open_options);
  Piece piece = geocluster::read_piece(*handle, own, layout_.type, window);
  const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  if (layer * threads < kMostHandles) handles[layer] = std::move(handle);
  return piece;
}

RasterBlock RasterSource::read_block(std::size_t block) const {
  return Assembly(*this, layout_.tiling[block]).finish();
}

void RasterSource::close_files() const {
  handles_.clear();
  cache_.clear();
}

}  // namespace geocluster
