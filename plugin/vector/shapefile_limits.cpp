#include "geocluster/plugin/vector/shapefile_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/vector/field_plan.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostFields = 2046;
constexpr std::size_t kLargestFile = (std::size_t{1} << 31) - 1;
constexpr std::size_t kHeaderBytes = 100;
constexpr std::size_t kColumnBytes = 32;
constexpr std::size_t kEmptyShapeBytes = 12;

/// The characters that a field's values take, before and after any decimal point.
struct Room {
  int whole = 1;
  int decimals = 0;

  void include(const OGRFeature& feature, int field, OGRFieldType stored) {
    if (stored != OFTReal) {
      whole = std::max(whole, static_cast<int>(as_text(feature, field).size()));
      return;
    }
    std::array<char, 400> text{};
    const auto write = [&](auto value) {
      return std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr;
    };
    const double value = feature.GetFieldAsDouble(field);
    char* end = feature.GetFieldDefnRef(field)->GetSubType() == OFSTFloat32
                    ? write(static_cast<float>(value))
                    : write(value);
    const char* point = std::find(text.begin(), end, '.');
    whole = std::max(whole, static_cast<int>(point - text.begin()));
    decimals = std::max(decimals, static_cast<int>(end - point) - 1);
  }
};

void widen(OGRFieldDefn& field, const Room& room) {
  if (field.GetType() == OFTDate) return;
  if (field.GetType() == OFTReal) {
    field.SetPrecision(std::max({field.GetPrecision(), room.decimals, 1}));
  }
  const int needed = room.whole + (field.GetType() == OFTReal ? 1 + field.GetPrecision() : 0);
  // A field's width says which type of integer it holds.
  const bool keeps_default = field.GetWidth() == 0 &&
                             needed <= (field.GetType() == OFTInteger64 ? 18 : 9) &&
                             (field.GetType() == OFTInteger || field.GetType() == OFTInteger64);
  if (!keeps_default) {
    field.SetWidth(std::max(needed, std::min(field.GetWidth(), kShapefileFieldBytes)));
  }
}

/// The kind of shape: a Shapefile's lines and polygons may have many parts, but not its points.
OGRwkbGeometryType shape_type(const OGRGeometry& geometry) {
  const OGRwkbGeometryType type = wkbFlatten(OGR_GT_GetLinear(geometry.getGeometryType()));
  if (type == wkbMultiLineString) return wkbLineString;
  return type == wkbMultiPolygon ? wkbPolygon : type;
}

Error refusal(const std::string& output, const std::string& cause) {
  return Error{
      fmt::format("cannot write {}: {}; write a GeoPackage (.gpkg) instead", output, cause)};
}

/// Of its record, or for lines and points a little more.
std::size_t shape_bytes(const OGRGeometry& geometry) {
  constexpr std::size_t kWkbHeader = 9;
  constexpr std::size_t kRecordHeader = 52;
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (type == wkbPoint) return geometry.WkbSize() + 16;
  const auto parts = static_cast<std::size_t>(
      type == wkbMultiPolygon ? geometry.toMultiPolygon()->getNumGeometries() : 0);
  return kRecordHeader + geometry.WkbSize() - kWkbHeader * (parts + 1);
}

class Survey {
 public:
  Survey(const std::string& output, std::list<OGRFieldDefn>& fields)
      : output_(output), fields_(fields), rooms_(fields.size()), size_(output) {}

  void add(const OGRFeature& feature) {
    ++count_;
    int f = 0;
    for (const OGRFieldDefn& field : fields_) {
      if (feature.IsFieldSetAndNotNull(f)) {
        rooms_[static_cast<std::size_t>(f)].include(feature, f, field.GetType());
      }
      ++f;
    }
    const OGRGeometry* geometry = feature.GetGeometryRef();
    size_.add(geometry);
    if (geometry == nullptr || geometry->IsEmpty() != FALSE) return;
    has_z_ = has_z_ || geometry->Is3D() != FALSE;
    has_m_ = has_m_ || geometry->IsMeasured() != FALSE;
    const OGRwkbGeometryType type = shape_type(*geometry);
    if (type == wkbGeometryCollection || type_.value_or(type) != type) {
      throw refusal(
          output_,
          fmt::format("a Shapefile holds one kind of geometry, and feature number {} is a {}",
                      count_, OGRGeometryTypeToName(geometry->getGeometryType())));
    }
    type_ = type;
  }

  OGRwkbGeometryType finish() {
    auto room = rooms_.begin();
    for (OGRFieldDefn& field : fields_) {
      widen(field, *room++);
      size_.add_field(field);
      if (field.GetWidth() <= kShapefileFieldBytes) continue;
      throw refusal(output_,
                    fmt::format("a value of {} takes {} bytes, and a Shapefile allows {}",
                                field.GetNameRef(), field.GetWidth(), kShapefileFieldBytes));
    }
    return OGR_GT_SetModifier(type_.value_or(wkbPoint), has_z_ ? TRUE : FALSE,
                              has_m_ ? TRUE : FALSE);
  }

 private:
  const std::string& output_;
  std::list<OGRFieldDefn>& fields_;
  std::vector<Room> rooms_;
  ShapefileSize size_;
  std::size_t count_ = 0;
  std::optional<OGRwkbGeometryType> type_;
  bool has_z_ = false;
  bool has_m_ = false;
};

}  // namespace

OGRwkbGeometryType fit_to_shapefile(const LayerContents& contents, const std::string& output,
                                    std::list<OGRFieldDefn>& fields) {
  if (fields.size() > kMostFields) {
    throw refusal(output, fmt::format("a Shapefile allows {} fields", kMostFields));
  }
  if (contents.is_sized) return contents.definition->GetGeomType();
  Survey survey(output, fields);
  contents.produce([&](const OGRFeature& feature) { survey.add(feature); });
  return survey.finish();
}

bool size_for_shapefile(OGRFieldDefn& field, double step, double largest) {
  const double decimals = std::max(std::ceil(-std::log10(step)), 1.0);
  // With the sign and the point.
  const double width = std::max(std::floor(std::log10(largest)), 0.0) + 3 + decimals;
  if (width > kShapefileFieldBytes) return false;
  field.SetWidth(static_cast<int>(width));
  field.SetPrecision(static_cast<int>(decimals));
  return true;
}

void ShapefileSize::add(const OGRGeometry* geometry) {
  ++rows_;
  shape_bytes_ += geometry != nullptr ? shape_bytes(*geometry) : kEmptyShapeBytes;
  require_within_limit();
}

void ShapefileSize::add_field(const OGRFieldDefn& field) {
  ++fields_;
  row_bytes_ += static_cast<std::size_t>(field.GetWidth());
  require_within_limit();
}

void ShapefileSize::require_within_limit() const {
  const std::size_t table_bytes = kColumnBytes * (fields_ + 2) + rows_ * row_bytes_;
  if (std::max(table_bytes, kHeaderBytes + shape_bytes_) <= kLargestFile) return;
  throw refusal(output_, "it would pass a Shapefile's limit of 2 GB");
}

}  // namespace geocluster
