#include "geocluster/plugin/segments/segmenter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/core/stream.hpp"
#include "geocluster/plugin/regions/class_map.hpp"
#include "geocluster/plugin/regions/sieve.hpp"

namespace geocluster {
namespace {

// The last rounds in a block merge little, and are left to the frontier.
constexpr double kBlockPatience = 0.002;
// Of a block's pixels, about 6% are left as regions for the frontier. It holds a row of blocks, and
// another may wait.
constexpr std::size_t kPixelsPerLeftover = 6;

RegionGraph graph_of(const Patch& patch, std::span<const FeatureScale> scales) {
  const SampleView& values = patch.values.view();
  RegionGraph graph(values.bands);
  graph.sizes.assign(patch.valid.begin(), patch.valid.end());
  graph.means.resize(values.count * graph.stride);
  const auto width = static_cast<Node>(patch.window.size.width);
  with_type(values.type, [&]<typename T>() {
    for (std::size_t row = 0; row < values.count; row += width) {
      for (std::size_t b = 0; b < values.bands; ++b) {
        const FeatureScale scale = scales[b];
        for (std::size_t i = row; i < row + width; ++i) {
          graph.means[i * graph.stride + b] = scale(values.band<T>(b)[i]);
        }
      }
    }
  });
  graph.edges.reserve(2 * values.count);
  for (Node row = 0; row < graph.size(); row += width) {
    for (Node pixel = row; pixel < row + width; ++pixel) {
      if (patch.valid[pixel] == 0) continue;
      if (pixel > row && patch.valid[pixel - 1] != 0) graph.edges.push_back({pixel - 1, pixel});
      if (row > 0 && patch.valid[pixel - width] != 0) graph.edges.push_back({pixel - width, pixel});
    }
  }
  return graph;
}

/// What is remembered of some nodes, until their ids are known.
struct Record {
  ScratchFile::Extent fates;
  Node kept = 0;
  std::uint32_t first_id = 0;  ///< Of the segments that were finished.
  Node offset = 0;             ///< Of a block's kept nodes in the frontier.

  /// `ids` are those of the kept nodes.
  std::vector<std::uint32_t> resolve(const ScratchFile& scratch,
                                     std::span<const std::uint32_t> ids) const {
    std::vector<std::uint32_t> own = scratch.read<Node>(fates);
    for (std::uint32_t& fate : own) {
      const std::uint32_t finished = fate == kNoNode ? 0 : first_id + (fate - kept);
      fate = fate < kept ? ids[fate] : finished;
    }
    return own;
  }
};

/// A block, merged as far as it can be by itself.
struct Block {
  Block() = default;
  Block(const Patch& patch, Size raster, const SegmentPlan& plan, ScratchFile& scratch)
      : window(patch.window), graph(graph_of(patch, plan.scales)) {
    const auto [width, height] = window.size;
    std::vector<Node> open;
    const auto side = [&](bool is_inner, int first, int step, int count) {
      std::vector<Node> nodes;
      for (int i = 0; i < count && is_inner; ++i) {
        const auto pixel = static_cast<Node>(first + i * step);
        nodes.push_back(patch.valid[pixel] != 0 ? pixel : kNoNode);
      }
      open.insert(open.end(), nodes.begin(), nodes.end());
      return nodes;
    };
    top = side(window.y > 0, 0, 1, width);
    left = side(window.x > 0, 0, width, height);
    right = side(window.x + width < raster.width, width - 1, width, height);
    bottom = side(window.y + height < raster.height, (height - 1) * width, 1, width);

    const Fates fates = merge_regions(graph, open, plan.rule, kBlockPatience);
    for (std::vector<Node>* nodes : {&top, &left, &right, &bottom}) fates.follow(*nodes);
    record = {scratch.append(fates.of_node), fates.kept};
    finished = fates.finished;
    islands = fates.islands;
  }

  Window window;
  RegionGraph graph;
  Record record;
  Node finished = 0;
  Node islands = 0;
  /// The nodes of the pixels along each side. Empty at the edge of the raster.
  std::vector<Node> top;
  std::vector<Node> left;
  std::vector<Node> right;
  std::vector<Node> bottom;
};

/// The unfinished regions of the blocks so far, which it takes row by row.
class Frontier {
 public:
  Frontier(const RasterLayout& image, const SegmentPlan& plan, ScratchFile& scratch)
      : image_(image), plan_(plan), scratch_(scratch), graph_(image.bands.size()) {}

  void add(Block block) {
    const Node offset = graph_.size();
    graph_.append(block.graph);
    require_room();
    for (std::vector<Node>* nodes : {&block.top, &block.left, &block.right, &block.bottom}) {
      for (Node& node : *nodes) node += node != kNoNode ? offset : 0;
    }
    connect(block.left, std::exchange(right_, std::move(block.right)));
    if (block.window.y > 0) {
      connect(block.top, std::span(above_).subspan(static_cast<std::size_t>(block.window.x)));
    }
    bottom_.insert(bottom_.end(), block.bottom.begin(), block.bottom.end());
    block.record.offset = offset;
    block.record.first_id = take_ids(block.finished);
    islands_ += block.islands;
    blocks_.push_back(block.record);
    if (right_.empty()) end_row();
  }

  /// Goes back up the rows, and gives each node of the frontier its id. Returns their number.
  std::uint32_t finish() {
    std::vector<std::uint32_t> ids;
    for (const Record& row : std::views::reverse(rows_)) {
      ids = row.resolve(scratch_, ids);
      scratch_.write(row.fates.offset, std::as_bytes(std::span(ids)));
    }
    return count_;
  }

  std::uint32_t islands() const { return islands_; }

  /// Of a block's pixels, after finish(). Thread-safe.
  std::vector<std::uint32_t> ids_of(std::size_t block) const {
    const Record& own = blocks_[block];
    const Record& row = rows_[block / (blocks_.size() / rows_.size())];
    const std::uint64_t first = row.fates.offset + std::uint64_t{own.offset} * sizeof(Node);
    return own.resolve(scratch_, scratch_.read<std::uint32_t>({first, own.kept}));
  }

 private:
  void require_room() const {
    const std::size_t bytes = graph_.size() * RegionGraph::bytes_per_node(image_.bands.size());
    if (bytes <= plan_.seam_bytes) return;
    throw Error(fmt::format(
        "the unfinished segments along a row of {} take over {}M; pass a larger --memory",
        image_.name, bytes / kMebibyte));
  }

  void connect(std::span<const Node> own, std::span<const Node> others) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own[i] != kNoNode && others[i] != kNoNode) graph_.edges.push_back({others[i], own[i]});
    }
  }

  std::uint32_t take_ids(Node count) {
    if (count > plan_.most_segments - count_) {
      throw Error(fmt::format(
          "{} would have over {} segments, which is the limit of their ids; raise --min-size or "
          "--coarseness, or segment it in parts with -srcwin",
          image_.name, plan_.most_segments));
    }
    return std::exchange(count_, count_ + count) + 1;
  }

  void end_row() {
    const Fates fates = merge_regions(graph_, bottom_, plan_.rule, 0);
    fates.follow(bottom_);
    islands_ += fates.islands;
    above_ = std::exchange(bottom_, {});
    rows_.push_back({scratch_.append(fates.of_node), fates.kept, take_ids(fates.finished)});
  }

  const RasterLayout& image_;
  const SegmentPlan& plan_;
  ScratchFile& scratch_;
  RegionGraph graph_;
  /// The nodes of the pixels along the row above, along the last block, and along this row.
  std::vector<Node> above_;
  std::vector<Node> right_;
  std::vector<Node> bottom_;
  std::vector<Record> blocks_;
  std::vector<Record> rows_;
  std::uint32_t count_ = 0;
  std::uint32_t islands_ = 0;
};

}  // namespace

MemoryNeed segmenting_need(const RasterLayout& image) {
  const Tiling blocks = segment_blocks(image);
  const std::size_t node = RegionGraph::bytes_per_node(image.bands.size());
  const std::size_t row = blocks.columns() * blocks[0].size.pixels();
  return {row / kPixelsPerLeftover * node + 2 * blocks.count() * sizeof(Record),
          blocks[0].size.pixels() * (node + node / 4 + image.sample_bytes())};
}

std::uint32_t write_segments(const Image& image, const SegmentPlan& plan, ScratchFile& scratch,
                             const RasterTarget& target, Notes& notes, const Progress& progress) {
  const RasterLayout& layout = image.layout();
  const Tiling blocks = segment_blocks(layout);
  std::size_t done = 0;
  const auto step = [&](const Progress& part) {
    part.report(static_cast<double>(done++ % blocks.count()) / static_cast<double>(blocks.count()));
  };

  Frontier frontier(layout, plan, scratch);
  stream_each(
      blocks.count(),
      [&](std::size_t i) {
        return Block(read_block(image, blocks, i), layout.size(), plan, scratch);
      },
      [&](Block block) {
        frontier.add(std::move(block));
        step(progress.part(0, 0.9));
      },
      blocks.columns());
  const std::uint32_t count = frontier.finish();

  TiledRaster raster(target, layout.grid, {GDT_UInt32, 0, kSegmentBand}, notes);
  stream_each(
      blocks.count(), [&](std::size_t i) { return std::pair(blocks[i], frontier.ids_of(i)); },
      [&](const std::pair<Window, std::vector<std::uint32_t>>& block) {
        raster.write(block.first, std::as_bytes(std::span(block.second)));
        step(progress.part(0.9, 1));
      });
  raster.close();
  note_islands(frontier.islands(), notes);
  return count;
}

}  // namespace geocluster
