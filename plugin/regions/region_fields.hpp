#pragma once

#include <optional>
#include <string>

#include "geocluster/plugin/gdal/pixel_areas.hpp"
#include "geocluster/plugin/regions/class_map.hpp"
#include "geocluster/plugin/regions/polygon_options.hpp"
#include "geocluster/plugin/regions/segment_table.hpp"
#include "geocluster/plugin/vector/layer_writer.hpp"

namespace geocluster {

/// A map, and what else is known of its regions.
struct RegionSource {
  const ClassMap& map;
  const Image& pixels;
  const Image* image = nullptr;
  /// If the map holds segments that have been measured, they are not measured again.
  const SegmentTable* segments = nullptr;
  const MapLegend* segment_classes = nullptr;  ///< If those have classes.

  const RasterLayout* image_layout() const;
};

/// The attributes of a layer of regions.
class RegionFields {
 public:
  /// Adds them to `contents`. Of the `wanted` ones, it leaves out those that are unknown.
  RegionFields(const RegionSource& source, const Attributes& wanted, const std::string& value_field,
               const VectorFormat& format, LayerContents& contents);

  bool has(Attribute attribute) const;
  /// Whether fill() needs the measures' moments.
  bool need_moments() const { return means_ || deviations_; }
  void fill(OGRFeature& feature, MapValue value, const SegmentTable::Row& row) const;

 private:
  using Field = std::optional<int>;

  void add_legend(const Attributes& wanted, LayerContents& contents);
  int add_bands(const char* prefix, LayerContents& contents) const;
  void fill_legend(OGRFeature& feature, MapValue value) const;
  void fill_bands(OGRFeature& feature, const Measures& measures) const;

  const MapLegend& legend_;
  const RasterLayout* image_;
  PixelAreas areas_;
  bool is_shapefile_;
  bool is_csv_;
  Field class_;
  Field name_;
  Field color_;
  Field pixels_;
  Field area_;
  Field means_;  ///< The first band's, like the deviations.
  Field deviations_;
};

}  // namespace geocluster
