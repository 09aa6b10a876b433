#include "geocluster/plugin/regions/region_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "geocluster/plugin/model/colors.hpp"
#include "geocluster/plugin/regions/moments.hpp"
#include "geocluster/plugin/vector/csv_rows.hpp"
#include "geocluster/plugin/vector/shapefile_limits.hpp"

namespace geocluster {
namespace {

constexpr int kColorBytes = 7;

OGRFieldDefn& last_field(LayerContents& contents) {
  return *contents.definition->GetFieldDefn(contents.definition->GetFieldCount() - 1);
}

}  // namespace

const RasterLayout* RegionSource::image_layout() const {
  if (segments != nullptr) return &segments->image();
  return image != nullptr ? &image->layout() : nullptr;
}

RegionFields::RegionFields(const RegionSource& source, const Attributes& wanted,
                           const std::string& value_field, const VectorFormat& format,
                           LayerContents& contents)
    : legend_(source.segment_classes != nullptr ? *source.segment_classes : source.map.legend),
      image_(source.image_layout()),
      areas_(source.map.layout.grid.own()),
      is_shapefile_(format.is("ESRI Shapefile")),
      is_csv_(format.is("CSV")) {
  using enum Attribute;
  OGRFeatureDefn& definition = *contents.definition;
  const ClassMap& map = source.map;
  contents.is_sized = true;
  const char* usual = map.holds_segments() ? kSegmentBand : kClassBand;
  add_field(definition, value_field.empty() ? usual : value_field,
            GDALGetDataTypeSizeBytes(map.format.type) <= 2 ? OFTInteger : OFTInteger64);
  if (source.segment_classes != nullptr) class_ = add_field(definition, kClassBand, OFTInteger);
  add_legend(wanted, contents);
  // More formats have these, and a Shapefile's hold nine digits.
  const OGRFieldType count_type =
      map.layout.size().pixels() < 1'000'000'000 ? OFTInteger : OFTInteger64;
  if (wanted.contains(kPixels)) pixels_ = add_field(definition, "pixels", count_type);
  if (wanted.contains(kArea) && areas_.are_known()) {
    area_ = add_field(definition, "area_m2", OFTReal);
    // A pixel away from the poles is of about the usual size.
    const auto [width, height] = map.layout.size();
    const double pixel = areas_.square_meters(areas_.quanta(width / 2, height / 2, 1)).value_or(0);
    if (is_shapefile_) {
      contents.is_sized &= size_for_shapefile(last_field(contents), pixel / 1e4, 1e16);
    }
  }
  if (wanted.contains(kMeans) && image_ != nullptr) means_ = add_bands("mean", contents);
  if (wanted.contains(kDeviations) && image_ != nullptr) deviations_ = add_bands("std", contents);
}

bool RegionFields::has(Attribute attribute) const {
  return std::array{name_, color_, pixels_, area_, means_, deviations_}
      .at(std::to_underlying(attribute))
      .has_value();
}

void RegionFields::add_legend(const Attributes& wanted, LayerContents& contents) {
  std::size_t longest_name = 0;
  bool has_colors = !legend_.palette.empty();
  for (const auto& [value, entry] : legend_.classes) {
    longest_name = std::max(longest_name, entry.name.size());
    has_colors = has_colors || entry.color;
  }
  if (wanted.contains(Attribute::kName) && longest_name > 0) {
    name_ = add_field(*contents.definition, "name", OFTString);
    contents.is_sized &= longest_name <= kShapefileFieldBytes;
    if (is_shapefile_) last_field(contents).SetWidth(static_cast<int>(longest_name));
  }
  if (wanted.contains(Attribute::kColor) && has_colors) {
    color_ = add_field(*contents.definition, "color", OFTString);
    last_field(contents).SetWidth(kColorBytes);
  }
}

int RegionFields::add_bands(const char* prefix, LayerContents& contents) const {
  const int first = contents.definition->GetFieldCount();
  for (const FeatureBand& band : image_->bands) {
    add_field(*contents.definition, fmt::format("{}_{}", prefix, band.number), OFTReal);
    const double step = std::abs(band.units.scale);
    // Nothing bounds floating-point values.
    contents.is_sized &= is_shapefile_ && holds_integers(image_->type) &&
                         size_for_shapefile(last_field(contents), step / 1e6,
                                            step * UINT16_MAX + std::abs(band.units.offset));
  }
  return first;
}

void RegionFields::fill_legend(OGRFeature& feature, MapValue value) const {
  if (!name_ && !color_) return;
  const auto listed = legend_.classes.find(value);
  const MapClass unlisted = listed == legend_.classes.end() ? legend_.describe(value) : MapClass();
  const MapClass& entry = listed == legend_.classes.end() ? unlisted : listed->second;
  if (name_ && !entry.name.empty()) {
    feature.SetField(*name_, is_csv_ ? to_inert_text(entry.name).c_str() : entry.name.c_str());
  }
  if (color_ && entry.color) feature.SetField(*color_, to_hex(*entry.color).c_str());
}

void RegionFields::fill_bands(OGRFeature& feature, const Measures& measures) const {
  const Moments moments(measures.moments);
  for (std::size_t b = 0; b < moments.bands() && moments.count() > 0; ++b) {
    const BandUnits& units = image_->bands[b].units;
    const auto offset = static_cast<int>(b);
    if (means_) feature.SetField(*means_ + offset, units.to_input(moments.mean(b)));
    if (deviations_) {
      feature.SetField(*deviations_ + offset, moments.deviation(b) * std::abs(units.scale));
    }
  }
}

void RegionFields::fill(OGRFeature& feature, MapValue value, const SegmentTable::Row& row) const {
  for (int f = 0; f < feature.GetFieldCount(); ++f) feature.SetFieldNull(f);
  feature.SetField(0, static_cast<GIntBig>(value));
  if (!class_) {
    fill_legend(feature, value);
  } else if (row.class_id != 0) {
    feature.SetField(*class_, static_cast<int>(row.class_id));
    fill_legend(feature, row.class_id);
  }
  if (pixels_) feature.SetField(*pixels_, static_cast<GIntBig>(row.measures.pixels));
  if (area_) feature.SetField(*area_, areas_.square_meters(row.measures.quanta).value_or(0));
  if (need_moments()) fill_bands(feature, row.measures);
}

}  // namespace geocluster
