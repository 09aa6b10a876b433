#include "geocluster/plugin/input/placement.hpp"

#include <fmt/format.h>
#include <gdal_alg.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

// In pixels. A centre on the border of two pixels takes the later, however it was rounded.
constexpr double kNudge = 1e-6;
// A warp is interpolated, to within this many pixels, along fixed stretches of a row.
constexpr double kMostWarpError = 0.002;
constexpr int kStretch = 256;

int index_within(double position, int length) {
  return position >= 0 && position < length ? static_cast<int>(position) : Lookup::kOutside;
}

/// The first of the `indices` that are inside, and how far they extend.
std::pair<int, int> extent_of(const std::vector<int>& indices) {
  int first = std::numeric_limits<int>::max();
  int last = Lookup::kOutside;
  for (const int index : indices) {
    first = std::min(first, index == Lookup::kOutside ? first : index);
    last = std::max(last, index);
  }
  return last == Lookup::kOutside ? std::pair(0, 0) : std::pair(first, last - first + 1);
}

/// Whether a part of `map` that lies beside `raster` is on it after a turn round the globe.
bool wraps_around(const Grid& map, const Grid& raster) {
  constexpr double kRounding = 1e-6;
  const Box wanted = map.bounds();
  const Box held = raster.bounds();
  const bool west = wanted.low.x < held.low.x - kRounding && wanted.low.x + 360 < held.high.x;
  const bool east = wanted.high.x > held.high.x + kRounding && wanted.high.x - 360 > held.low.x;
  return (west || east) && is_geographic(raster.crs);
}

}  // namespace

/// Takes pixel positions of one grid to those of another.
class Placement::Warp {
 public:
  Warp(Grid from, Grid to, std::string name)
      : from_(std::move(from)),
        to_(std::move(to)),
        name_(std::move(name)),
        reprojects_(!same_crs(from_.crs, to_.crs)),
        wraps_(is_geographic(to_.crs)),
        bounds_(to_.bounds()) {}

  Warp reversed() const { return {to_, from_, name_}; }

  /// Makes this thread ready, so that transform() cannot throw.
  void prepare() {
    Reprojection& own = reprojections_.local();
    if (reprojects_ && !own) own = reprojection(parse_crs(from_.crs), parse_crs(to_.crs), name_);
  }

  /// A GDALTransformerFunc.
  static int transform(void* self, int /*inverse*/, int count, double* x, double* y, double* /*z*/,
                       int* succeeded) {
    auto& warp = *static_cast<Warp*>(self);
    for (int i = 0; i < count; ++i) {
      const Point ground = warp.from_.to_ground({x[i], y[i]});
      std::tie(x[i], y[i], succeeded[i]) = std::tuple(ground.x, ground.y, TRUE);
    }
    if (warp.reprojects_) warp.reprojections_.local()->Transform(count, x, y, nullptr, succeeded);
    for (int i = 0; i < count; ++i) {
      const bool beside = x[i] < warp.bounds_.low.x || x[i] > warp.bounds_.high.x;
      const double turns =
          warp.wraps_ && beside ? std::floor((x[i] - warp.bounds_.low.x) / 360) : 0;
      const Point pixel = warp.to_.to_pixel({x[i] - 360 * turns, y[i]});
      std::tie(x[i], y[i]) = std::pair(pixel.x, pixel.y);
    }
    return TRUE;
  }

  /// NaN if it has no place there.
  Point operator()(Point pixel) {
    prepare();
    const GdalErrors ignored("");
    int succeeded = FALSE;
    transform(this, FALSE, 1, &pixel.x, &pixel.y, nullptr, &succeeded);
    return succeeded != FALSE ? pixel : Point{NAN, NAN};
  }

 private:
  Grid from_;
  Grid to_;
  std::string name_;
  bool reprojects_;
  bool wraps_;
  Box bounds_;
  tbb::enumerable_thread_specific<Reprojection> reprojections_;
};

Placement::Placement(const Grid& whole, const Window& window, const Grid& raster,
                     const std::string& name)
    : map_(window), raster_(raster.size) {
  relate(whole, raster, name);
  footprint_ = measure_footprint();
  step_ = measure_step();
}

void Placement::relate(const Grid& whole, const Grid& raster, const std::string& name) {
  if (!whole.transform || !raster.transform) {
    if (whole.size.width == raster_.width && whole.size.height == raster_.height) return;
    throw Error(fmt::format(
        "{} has {} x {} pixels and the map {} x {}, and they cannot be aligned, since {} has no "
        "geotransform; georeference it with gdalwarp",
        name, raster_.width, raster_.height, whole.size.width, whole.size.height,
        raster.transform ? "the map" : "it"));
  }
  const GeoTransform& from = *whole.transform;
  const GeoTransform& to = *raster.transform;
  const bool north_up = from[2] == 0 && from[4] == 0 && to[2] == 0 && to[4] == 0;
  if (!same_crs(whole.crs, raster.crs) || (!north_up && from != to) ||
      wraps_around(whole.cut(map_), raster)) {
    warp_ = std::make_shared<Warp>(whole, raster, name);
  } else if (from != to) {
    // Programs round the same pixel size differently.
    const auto snapped = [](double scale) { return std::abs(scale - 1) < 1e-9 ? 1 : scale; };
    scale_ = {snapped(from[1] / to[1]), snapped(from[5] / to[5])};
    offset_ = raster.to_pixel({from[0], from[3]});
  }
}

Point Placement::measure_step() const {
  if (is_parallel()) return {std::abs(scale_.x), std::abs(scale_.y)};
  const Box& box = footprint_;
  const Point middle{map_.x + (box.low.x + box.high.x) / 2, map_.y + (box.low.y + box.high.y) / 2};
  const Point here = (*warp_)(middle);
  // Of two sides, one may lie across the antimeridian.
  const auto length = [&](Point towards) {
    const Point ahead = (*warp_)({middle.x + towards.x, middle.y + towards.y});
    const Point behind = (*warp_)({middle.x - towards.x, middle.y - towards.y});
    const double least = std::fmin(std::hypot(ahead.x - here.x, ahead.y - here.y),
                                   std::hypot(behind.x - here.x, behind.y - here.y));
    return std::isnormal(least) ? least : 1;
  };
  return {length({1, 0}), length({0, 1})};
}

double Placement::column_at(int x) const {
  return std::floor(scale_.x * (map_.x + (x + 0.5)) + offset_.x + kNudge);
}

double Placement::row_at(int y) const {
  return std::floor(scale_.y * (map_.y + (y + 0.5)) + offset_.y + kNudge);
}

Box Placement::measure_footprint() const {
  const Point size{1.0 * map_.size.width, 1.0 * map_.size.height};
  Box box = Box::nothing();
  const auto include = [&](Point p) { box.include({p.x - map_.x, p.y - map_.y}); };
  if (is_parallel()) {
    // Shrunk by nearly half a pixel, since a map pixel is covered only if its centre is.
    include({-offset_.x / scale_.x, -offset_.y / scale_.y});
    include({(raster_.width - offset_.x) / scale_.x, (raster_.height - offset_.y) / scale_.y});
    return {{std::max(box.low.x + 0.49, 0.0), std::max(box.low.y + 0.49, 0.0)},
            {std::min(box.high.x - 0.49, size.x), std::min(box.high.y - 0.49, size.y)}};
  }
  // Either may be far smaller than the other, so points of each are sought in the other.
  constexpr int kSteps = 32;
  Warp back = warp_->reversed();
  for (int i = 0; i < (kSteps + 1) * (kSteps + 1); ++i) {
    const auto [row, column] = std::div(i, kSteps + 1);
    const Point share{1.0 * column / kSteps, 1.0 * row / kSteps};
    for (const Point p : {Point{map_.x + share.x * size.x, map_.y + share.y * size.y},
                          back({share.x * raster_.width, share.y * raster_.height})}) {
      const bool on_map =
          p.x >= map_.x && p.x <= map_.x + size.x && p.y >= map_.y && p.y <= map_.y + size.y;
      const Point q = on_map ? (*warp_)(p) : Point{NAN, NAN};
      if (q.x >= 0 && q.x <= raster_.width && q.y >= 0 && q.y <= raster_.height) include(p);
    }
  }
  const Point margin{size.x / kSteps, size.y / kSteps};
  return {{box.low.x - margin.x, box.low.y - margin.y},
          {box.high.x + margin.x, box.high.y + margin.y}};
}

void Placement::look_up_warped(const Window& window, Lookup& lookup) const {
  warp_->prepare();
  const GdalErrors ignored("");
  const std::unique_ptr<void, decltype(&GDALDestroyApproxTransformer)> interpolation(
      GDALCreateApproxTransformer(Warp::transform, warp_.get(), kMostWarpError),
      GDALDestroyApproxTransformer);
  std::array<double, kStretch> x{};
  std::array<double, kStretch> y{};
  std::array<double, kStretch> z{};
  std::array<int, kStretch> succeeded{};
  const int left = map_.x + window.x;
  const int right = left + window.size.width;
  lookup.columns.reserve(window.size.pixels());
  lookup.rows.reserve(window.size.pixels());
  for (int row = 0; row < window.size.height; ++row) {
    for (int start = left & -kStretch; start < right; start += kStretch) {
      std::ranges::generate(x, [center = start + 0.5]() mutable { return center++; });
      y.fill(map_.y + window.y + row + 0.5);
      z.fill(0);
      GDALApproxTransform(interpolation.get(), FALSE, kStretch, x.data(), y.data(), z.data(),
                          succeeded.data());
      const auto end = static_cast<std::size_t>(std::min(kStretch, right - start));
      for (auto i = static_cast<std::size_t>(std::max(0, left - start)); i < end; ++i) {
        const int column = index_within(x[i] + kNudge, raster_.width);
        const int line = index_within(y[i] + kNudge, raster_.height);
        const bool inside = succeeded[i] != FALSE && std::min(column, line) != Lookup::kOutside;
        lookup.columns.push_back(inside ? column : Lookup::kOutside);
        lookup.rows.push_back(inside ? line : Lookup::kOutside);
      }
    }
  }
}

Lookup Placement::look_up(const Window& window) const {
  Lookup lookup;
  lookup.per_pixel = !is_parallel();
  if (lookup.per_pixel) {
    look_up_warped(window, lookup);
  } else {
    for (int x = window.x; x < window.x + window.size.width; ++x) {
      lookup.columns.push_back(index_within(column_at(x), raster_.width));
    }
    for (int y = window.y; y < window.y + window.size.height; ++y) {
      lookup.rows.push_back(index_within(row_at(y), raster_.height));
    }
  }
  const auto [x, width] = extent_of(lookup.columns);
  const auto [y, height] = extent_of(lookup.rows);
  lookup.reach = {x, y, {width, height}};
  return lookup;
}

}  // namespace geocluster
