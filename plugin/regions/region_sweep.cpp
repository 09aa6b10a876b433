#include "geocluster/plugin/regions/region_sweep.hpp"

#include <numeric>
#include <utility>

#include "geocluster/core/disjoint_sets.hpp"
#include "geocluster/plugin/gdal/pixel_areas.hpp"
#include "geocluster/plugin/regions/moments.hpp"
#include "geocluster/plugin/regions/simplify.hpp"
#include "geocluster/plugin/regions/strips.hpp"

namespace geocluster {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;

/// Items, sorted by their clumps.
template <typename Item>
class ByClump {
 public:
  ByClump() = default;
  /// `for_each(visit)` calls `visit(clump, item)` for each. It is called twice.
  template <typename ForEach>
  ByClump(std::size_t clumps, const ForEach& for_each) : starts_(clumps + 2) {
    for_each([&](std::uint32_t clump, const Item&) { ++starts_[clump + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    for_each([&](std::uint32_t clump, const Item& item) { items_[starts_[clump + 1]++] = item; });
  }

  std::span<const Item> operator[](std::size_t clump) const {
    if (starts_.empty()) return {};
    return std::span(items_).subspan(starts_[clump], starts_[clump + 1] - starts_[clump]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Item> items_;
};

/// A row of runs, and the clump or region that each belongs to.
struct Edge {
  std::vector<Run> runs;
  std::vector<std::uint32_t> owners;
};

/// The parts of regions that lie within one strip.
class Parts {
 public:
  Parts() = default;
  Parts(const Image& map, const Window& strip, const SweepPlan& plan) {
    const Runs runs = read_runs(map, strip.y, strip.size.height);
    const Clumps clumps(runs, runs.rows());
    const auto edge = [&](int y) {
      const auto owners = clumps.of_run.begin();
      return Edge{{runs.row(y).begin(), runs.row(y).end()},
                  {owners + runs.start(y), owners + runs.start(y + 1)}};
    };
    top = edge(0);
    if (strip.y + runs.rows() < map.layout().size().height) bottom = edge(runs.rows() - 1);

    values.resize(clumps.count);
    for (std::size_t i = 0; i < runs.all.size(); ++i) values[clumps.of_run[i]] = runs.all[i].value;
    spans_ = ByClump<Span>(clumps.count, [&](const auto& visit) {
      for (int y = 0; y < runs.rows(); ++y) {
        for (std::uint32_t i = runs.start(y); i < runs.start(y + 1); ++i) {
          visit(clumps.of_run[i], Span{runs.top + y, runs.all[i].begin, runs.all[i].end});
        }
      }
    });
    if (plan.image != nullptr) moments_ = ClumpMoments(*plan.image, runs, runs.rows(), clumps);
    if (plan.tolerance) {
      share_out(
          runs, clumps,
          simplify_borders(read_runs(map, strip.y - 1, runs.rows() + 2), strip, *plan.tolerance));
    }
  }

  /// Makes `region` that clump.
  void copy(std::uint32_t clump, const PixelAreas& areas, bool with_outline, Region& region) {
    region.value = values[clump];
    Measures& measures = region.measures;
    measures.pixels = measures.quanta = 0;
    for (const auto& [y, begin, end] : spans_[clump]) {
      measures.pixels += static_cast<std::uint64_t>(end - begin);
      measures.quanta += areas.quanta(begin, y, end - begin);
    }
    measures.moments.assign(moments_[clump].begin(), moments_[clump].end());
    if (!with_outline) return;
    region.spans.assign(spans_[clump].begin(), spans_[clump].end());
    region.vertices.assign(vertices_[clump].begin(), vertices_[clump].end());
  }

  std::vector<MapValue> values;  ///< Of each clump.
  Edge top;
  Edge bottom;  ///< Empty in the last strip.

 private:
  /// Gives each of some sorted corners to the clumps that touch it.
  void share_out(const Runs& runs, const Clumps& clumps, const std::vector<Corner>& corners) {
    vertices_ = ByClump<Corner>(clumps.count, [&](const auto& visit) {
      for (int y = 0; y < runs.rows(); ++y) {
        for (const int line : {runs.top + y, runs.top + y + 1}) {
          std::uint32_t i = runs.start(y);
          for (const Corner& corner : std::ranges::equal_range(corners, line, {}, &Corner::y)) {
            while (runs.all[i].end < corner.x) ++i;
            visit(clumps.of_run[i], corner);
            if (runs.all[i].end == corner.x && corner.x < runs.width()) {
              visit(clumps.of_run[i + 1], corner);
            }
          }
        }
      }
    });
  }

  ByClump<Span> spans_;
  ByClump<Corner> vertices_;
  ClumpMoments moments_;
};

template <typename T>
void move_into(std::vector<T>& from, std::vector<T>& to) {
  // The longer one stays in place, or a large region would be copied for every strip.
  if (from.size() > to.size()) from.swap(to);
  to.insert(to.end(), from.begin(), from.end());
  from = std::vector<T>();
}

/// Joins the parts of regions from strip to strip.
class Stitcher {
 public:
  Stitcher(const Grid& grid, bool outlines, const std::function<void(Region&)>& take)
      : areas_(grid), outlines_(outlines), take_(take) {}

  void add(Parts& parts) {
    // The open regions are numbered first, and then the strip's clumps.
    const auto opened = static_cast<std::uint32_t>(open_.size());
    DisjointSets sets(opened + parts.values.size());
    if (!edge_.runs.empty()) {
      for_each_overlap(edge_.runs, parts.top.runs, [&](std::uint32_t i, std::uint32_t j) {
        if (edge_.runs[i].value != parts.top.runs[j].value || edge_.owners[i] == kNone) return;
        sets.join(edge_.owners[i], opened + parts.top.owners[j]);
      });
    }
    std::vector<std::uint32_t> next_places(opened + parts.values.size(), kNone);
    std::uint32_t staying = 0;
    edge_ = std::move(parts.bottom);
    for (std::uint32_t& owner : edge_.owners) {
      std::uint32_t& place = next_places[sets.find(opened + owner)];
      if (place == kNone && parts.values[owner] != kNoValue) place = staying++;
      owner = place;
    }

    std::vector<Region> next(staying);
    const auto pass_on = [&](Region& region, std::uint32_t set) {
      next_places[set] == kNone ? take_(region) : void(next[next_places[set]] = std::move(region));
    };
    for (std::uint32_t i = 0; i < opened; ++i) {
      if (const std::uint32_t set = sets.find(i); set != i) absorb(open_[i], open_[set]);
    }
    Region part;
    for (std::uint32_t clump = 0; clump < parts.values.size(); ++clump) {
      if (parts.values[clump] == kNoValue) continue;
      parts.copy(clump, areas_, outlines_, part);
      const std::uint32_t set = sets.find(opened + clump);
      set < opened ? absorb(part, open_[set]) : pass_on(part, set);
    }
    for (std::uint32_t i = 0; i < opened; ++i) {
      if (sets.find(i) == i) pass_on(open_[i], i);
    }
    open_ = std::move(next);
  }

 private:
  static void absorb(Region& part, Region& whole) {
    whole.measures += part.measures;
    move_into(part.spans, whole.spans);
    move_into(part.vertices, whole.vertices);
  }

  PixelAreas areas_;
  bool outlines_;
  const std::function<void(Region&)>& take_;
  std::vector<Region> open_;
  Edge edge_;  ///< The last row so far. Its owners are positions in `open_`.
};

}  // namespace

Measures& Measures::operator+=(const Measures& other) {
  pixels += other.pixels;
  quanta += other.quanta;
  moments.resize(other.moments.size());
  Moments(other.moments).add_to(moments);
  return *this;
}

void for_each_region(const Image& map, const SweepPlan& plan,
                     const std::function<void(Region&)>& take, const Progress& progress) {
  Stitcher stitcher(map.layout().grid.own(), plan.outlines, take);
  for_each_strip(
      map, StripLimits(plan.image != nullptr ? plan.image->layout().bands.size() : 0),
      [&](const Window& strip) { return Parts(map, strip, plan); },
      [&](Parts parts) { stitcher.add(parts); }, progress);
}

}  // namespace geocluster
