#include "geocluster/plugin/regions/region_layers.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/geometry.hpp"
#include "geocluster/plugin/regions/dissolver.hpp"
#include "geocluster/plugin/regions/region_sweep.hpp"

namespace geocluster {
namespace {

Attributes usual_attributes() {
  using enum Attribute;
  return {kName, kColor, kPixels, kArea, kMeans};
}

/// Puts outlines on the ground.
class PolygonMaker {
 public:
  PolygonMaker(const Grid& grid, bool clockwise)
      : transform_(grid.transform.value_or(GeoTransform{0, 1, 0, 0, 0, 1})),
        reverses_((determinant(transform_) > 0) != clockwise) {}

  std::unique_ptr<OGRPolygon> operator()(const Outline& outline) {
    auto polygon = std::make_unique<OGRPolygon>();
    const GeoTransform& t = transform_;
    std::uint32_t begin = 0;
    for (const std::uint32_t end : outline.ring_ends) {
      points_.clear();
      for (const auto& [y, x] : std::span(outline.points).subspan(begin, end - begin)) {
        points_.emplace_back(t[0] + x * t[1] + y * t[2], t[3] + x * t[4] + y * t[5]);
      }
      points_.push_back(points_.front());
      if (reverses_) std::ranges::reverse(points_);
      auto ring = std::make_unique<OGRLinearRing>();
      ring->setPoints(static_cast<int>(points_.size()), points_.data());
      polygon->addRingDirectly(ring.release());
      begin = end;
    }
    return polygon;
  }

 private:
  GeoTransform transform_;
  bool reverses_;
  std::vector<OGRRawPoint> points_;
};

class PolygonLayer {
 public:
  PolygonLayer(const RegionSource& source, const PolygonOptions& options, const LayerTarget& target)
      : source_(source),
        options_(options),
        target_(target),
        contents_{make_definition(layer_name_for(target.format.output(), target.layer_name))},
        fields_(source, options.attributes.value_or(usual_attributes()), options.value_field,
                target.format, contents_),
        make_polygon_(source.map.layout.grid.own(), target.format.is("ESRI Shapefile")) {
    const Grid& grid = source.map.layout.grid.whole;
    add_geometry_field(*contents_.definition, options.dissolve ? wkbMultiPolygon : wkbPolygon,
                       grid.transform ? grid.crs : "");
    contents_.is_wound = true;
    for (const Attribute wanted : options.attributes.value_or(Attributes())) {
      if (fields_.has(wanted)) continue;
      constexpr std::array kLacks{"names",   "colours", "", "coordinate system",
                                  "--image", "--image"};
      throw Error(fmt::format("--attributes {}: {} has no {}", name_of(wanted, kAttributeNames),
                              source.map.layout.name, name_of(wanted, kLacks)));
    }
  }

  std::uint64_t write(Notes& notes, const Progress& progress) {
    // The writer calls it on a thread of its own.
    tbb::task_arena arena{tbb::task_arena::attach()};
    contents_.produce = [&](const FeatureSink& sink) {
      count_ = 0;
      arena.execute([&] { produce(sink, progress); });
    };
    write_layer(contents_, target_.format, target_.output.file(), notes, progress);
    return count_;
  }

 private:
  void produce(const FeatureSink& sink, const Progress& progress) {
    OGRFeature feature(contents_.definition.get());
    SegmentTable::Row row;
    const auto emit = [&](MapValue value, const Measures& measures, Geometry geometry) {
      if (source_.segments != nullptr) {
        row = (*source_.segments)[value];
      } else {
        row.measures = measures;
      }
      fields_.fill(feature, value, row);
      feature.SetGeometryDirectly(geometry.release());
      sink(feature);
      ++count_;
    };
    const bool measures = fields_.need_moments() && source_.segments == nullptr;
    const SweepPlan plan{measures ? source_.image : nullptr, true, options_.tolerance};
    Tracer tracer;
    if (!options_.dissolve) {
      const auto take = [&](Region& region) {
        emit(region.value, region.measures, make_polygon_(tracer.trace(region)));
      };
      for_each_region(source_.pixels, plan, take, progress);
      return;
    }

    ScratchFile scratch(target_.output.scratch_file("outlines"), target_.format.output());
    Dissolver dissolver(scratch);
    for_each_region(
        source_.pixels, plan, [&](Region& region) { dissolver.add(region, tracer.trace(region)); },
        progress.part(0, 0.5));
    const auto take = [&](MapValue value, const Measures& all, const auto& for_each_outline) {
      auto parts = std::make_unique<OGRMultiPolygon>();
      for_each_outline([&](const Outline& outline) {
        parts->addGeometryDirectly(make_polygon_(outline).release());
      });
      emit(value, all, std::move(parts));
    };
    dissolver.for_each(take, progress.part(0.5, 1));
  }

  const RegionSource& source_;
  const PolygonOptions& options_;
  const LayerTarget& target_;
  LayerContents contents_;
  RegionFields fields_;
  PolygonMaker make_polygon_;
  std::uint64_t count_ = 0;
};

}  // namespace

std::uint64_t write_polygons(const RegionSource& source, const PolygonOptions& options,
                             const LayerTarget& target, Notes& notes, const Progress& progress) {
  if (!source.map.layout.grid.whole.transform) {
    notes.push_back(source.map.layout.name +
                    " has no geotransform, so the polygons' coordinates are columns and rows");
  }
  return PolygonLayer(source, options, target).write(notes, progress);
}

void write_statistics(const RegionSource& source, const LayerTarget& target, Notes& notes,
                      const Progress& progress) {
  const SegmentTable& table = *source.segments;
  LayerContents contents{make_definition(layer_name_for(target.format.output()))};
  using enum Attribute;
  const RegionFields fields(source, {kName, kPixels, kArea, kMeans, kDeviations}, "", target.format,
                            contents);
  contents.count = static_cast<std::size_t>(table.count());
  contents.lacks_geometries = true;
  contents.produce = [&](const FeatureSink& sink) {
    OGRFeature feature(contents.definition.get());
    for (MapValue id = 1; id <= table.count(); ++id) {
      fields.fill(feature, id, table[id]);
      sink(feature);
    }
  };
  write_layer(contents, target.format, target.output.file(), notes, progress);
}

}  // namespace geocluster
