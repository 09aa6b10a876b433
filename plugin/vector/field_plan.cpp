#include "geocluster/plugin/vector/field_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "geocluster/core/option.hpp"
#include "geocluster/plugin/vector/shapefile_limits.hpp"

namespace geocluster {
namespace {

/// Never in the middle of a UTF-8 character.
std::string cut(const std::string& text, std::size_t bytes) {
  while (bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) --bytes;
  return text.substr(0, bytes);
}

void make_text(OGRFieldDefn& field) {
  field.SetSubType(OFSTNone);
  field.SetType(OFTString);
  field.SetWidth(0);
  field.SetPrecision(0);
  field.SetDefault(nullptr);
}

}  // namespace

bool UniqueNames::try_take(const std::string& name) {
  return name.size() <= most_bytes_ && taken_.insert(lower_case(name)).second;
}

std::string UniqueNames::take(const std::string& name) {
  for (std::size_t number = 1;; ++number) {
    const std::string suffix = number > 1 ? fmt::format("_{}", number) : "";
    std::string tried = cut(name, most_bytes_ - suffix.size()) + suffix;
    if (try_take(tried)) return tried;
  }
}

FieldPlan::FieldPlan(const LayerContents& contents, const VectorFormat& format, Notes& notes)
    : names(format.is("ESRI Shapefile") ? kShapefileNameBytes : std::string::npos),
      geometry_type(contents.definition->GetGeomType()) {
  if (format.is("CSV") && geometry_type != wkbNone && !contents.has_location_in_fields) {
    names.try_take("WKT");
  }
  std::vector<OGRFieldDefn*> misnamed;
  std::vector<std::string> retyped;
  for (int f = 0; f < contents.definition->GetFieldCount(); ++f) {
    OGRFieldDefn& field = fields.emplace_back(contents.definition->GetFieldDefn(f));
    if (!names.try_take(field.GetNameRef())) misnamed.push_back(&field);
    if (format.stores(field.GetType())) continue;
    make_text(field);
    retyped.emplace_back(field.GetNameRef());
  }
  if (format.is("ESRI Shapefile")) {
    geometry_type = fit_to_shapefile(contents, format.output(), fields);
  }
  if (!retyped.empty() && !format.is("CSV")) {
    notes.push_back(fmt::format("{} has no type for {}, so it holds them as text", format.output(),
                                fmt::join(retyped, ", ")));
  }

  std::vector<std::string> renamed;
  for (OGRFieldDefn* field : misnamed) {
    const std::string name = names.take(field->GetNameRef());
    renamed.push_back(fmt::format("{} is {}", field->GetNameRef(), name));
    field->SetName(name.c_str());
  }
  if (!renamed.empty()) {
    notes.push_back(fmt::format("{} cannot hold every field's name, so there {}", format.output(),
                                fmt::join(renamed, ", ")));
  }
}

std::string as_text(const OGRFeature& feature, int field) {
  const OGRFieldDefn& definition = *feature.GetFieldDefnRef(field);
  if (definition.GetType() == OFTReal) {
    const double value = feature.GetFieldAsDouble(field);
    return definition.GetSubType() == OFSTFloat32 ? fmt::to_string(static_cast<float>(value))
                                                  : fmt::to_string(value);
  }
  const std::unique_ptr<char, decltype(&VSIFree)> list(feature.GetFieldAsSerializedJSon(field),
                                                       VSIFree);
  return list ? list.get() : feature.GetFieldAsString(field);
}

}  // namespace geocluster
