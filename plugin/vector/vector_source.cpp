#include "geocluster/plugin/vector/vector_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/geometry.hpp"
#include "geocluster/plugin/gdal/sources.hpp"
#include "geocluster/plugin/vector/column_kind.hpp"

namespace geocluster {
namespace {

using Names = std::vector<std::string>;

struct CoordinateNames {
  Names x;
  Names y;
};

CoordinateNames lon_lat_names() {
  return {{"longitude", "lon", "long", "lng", "decimallongitude"},
          {"latitude", "lat", "decimallatitude"}};
}

CoordinateNames plane_names() {
  return {{"x", "easting", "xcoord", "x_coord", "point_x"},
          {"y", "northing", "ycoord", "y_coord", "point_y"}};
}

/// Without case, and with no difference between spaces and underscores.
std::string plain(std::string_view name) {
  std::string text = lower_case(trimmed(name));
  std::ranges::replace(text, ' ', '_');
  return text;
}

OGRLayer& pick_layer(GDALDataset& dataset, const std::string& path, const std::string& name) {
  Names names;
  std::vector<OGRLayer*> matches;
  for (OGRLayer* layer : dataset.GetLayers()) {
    // QGIS keeps styles in a table of their own.
    if (name.empty() && EQUAL(layer->GetName(), "layer_styles")) continue;
    names.emplace_back(layer->GetName());
    if (name.empty() || EQUAL(name.c_str(), layer->GetName())) matches.push_back(layer);
  }
  if (matches.size() == 1) return *matches.front();
  if (names.empty()) throw Error(path + " has no vector layer");
  throw Error(fmt::format("{} has the layer(s) {}{}; choose one with --layer", path,
                          fmt::join(names, ", "), name.empty() ? "" : ", but not " + name));
}

}  // namespace

VectorSource::VectorSource(std::string path, const VectorOptions& options, std::size_t most_bytes,
                           Notes& notes)
    : path_(std::move(path)), is_filtered_(!options.where.empty()), nodata_(options.nodata) {
  open(options, most_bytes, notes);
  if (is_filtered_) {
    const GdalErrors errors("-where " + options.where);
    errors.check(layer_->SetAttributeFilter(options.where.c_str()) == OGRERR_NONE);
  }
  find_crs(options.crs, find_coordinates(options));
  for (const std::string& text : nodata_) {
    if (const std::optional<double> value = parse_real(text)) nodata_numbers_.push_back(*value);
  }
}

void VectorSource::open(const VectorOptions& options, std::size_t most_bytes, Notes& notes) {
  CPLStringList open_options = to_gdal(options.open_options);
  if (is_csv_name(path_)) {
    csv_ = std::make_unique<CleanCsv>(path_, open_options, most_bytes, notes);
    open_options = to_gdal({"HEADERS=YES", "EMPTY_STRING_AS_NULL=YES", "MAX_LINE_SIZE=-1"});
  }
  const GdalErrors errors("cannot open " + path_, csv_ ? nullptr : &notes);
  const bool is_archive = lower_case(path_).ends_with(".zip") && !path_.starts_with("/vsi");
  const std::string own = (is_archive ? "/vsizip/" : "") + path_;
  dataset_.reset(GDALDataset::Open((csv_ ? csv_->path() : own).c_str(),
                                   GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, nullptr,
                                   open_options.List()));
  if (!dataset_) errors.check(false);
  files_ = files_of(*dataset_, path_);
  const bool names_the_table = csv_ && options.layer == std::filesystem::path(path_).stem();
  layer_ = &pick_layer(*dataset_, path_, names_the_table ? "" : options.layer);
}

bool VectorSource::find_coordinates(const VectorOptions& options) {
  if (definition().GetGeomFieldCount() > 0) {
    if (csv_) geometry_text_ = find_field(Names{"WKT"});
    if (options.coordinates.empty()) return false;
    throw Error(fmt::format("--xy: {} has geometries of its own; leave the option out", path_));
  }
  const CoordinateNames lon_lat = lon_lat_names();
  if (!options.coordinates.empty()) {
    for (const std::string& name : options.coordinates) coordinates_.push_back(field(name, "--xy"));
    const auto is_among = [&](std::size_t axis, const Names& names) {
      return std::ranges::contains(names, plain(options.coordinates[axis]));
    };
    if (is_among(0, lon_lat.y) && is_among(1, lon_lat.x)) {
      throw UsageError("--xy: name the longitude first");
    }
    return is_among(0, lon_lat.x) && is_among(1, lon_lat.y);
  }
  const CPLStringList given = to_gdal(options.open_options);
  const auto listed = [&](const char* key) {
    return split(given.FetchNameValueDef(key, " "), ',');
  };
  for (const CoordinateNames& names :
       {{listed("X_POSSIBLE_NAMES"), listed("Y_POSSIBLE_NAMES")}, lon_lat, plane_names()}) {
    const std::optional<int> x = find_field(names.x);
    const std::optional<int> y = find_field(names.y);
    if (!x || !y) continue;
    coordinates_ = {*x, *y};
    return x == find_field(lon_lat.x) && y == find_field(lon_lat.y);
  }
  return false;
}

void VectorSource::find_crs(const std::string& given, bool is_lon_lat) {
  const std::filesystem::path beside = std::filesystem::path(path_).replace_extension(".prj");
  if (csv_) files_.insert(beside);
  if (lower_case(given) == "none") return;
  if (!given.empty()) {
    crs_ = to_wkt(crs_named(given, "--crs"));
  } else if (const OGRSpatialReference* own = layer_->GetSpatialRef()) {
    // A GeoPackage says so of a layer that was given none.
    if (!STARTS_WITH_CI(own->GetName() != nullptr ? own->GetName() : "", "Undefined")) {
      crs_ = to_wkt(*own);
    }
  } else if (csv_ && std::filesystem::exists(beside)) {
    crs_ = to_wkt(crs_named(beside, "the file"));
  } else if (is_lon_lat) {
    crs_ = to_wkt(crs_named("EPSG:4326", ""));
  }
}

std::vector<std::string> VectorSource::field_names() const {
  Names names;
  for (int f = 0; f < definition().GetFieldCount(); ++f) {
    names.emplace_back(definition().GetFieldDefn(f)->GetNameRef());
  }
  return names;
}

std::optional<int> VectorSource::find_field(std::span<const std::string> names) const {
  const Names own = field_names();
  for (const std::string& name : names) {
    auto found = std::ranges::find(own, name);
    if (found == own.end()) found = std::ranges::find(own, plain(name), plain);
    if (found != own.end()) return static_cast<int>(found - own.begin());
  }
  return std::nullopt;
}

int VectorSource::field(const std::string& name, const std::string& option) const {
  if (const std::optional<int> found = find_field({&name, 1})) return *found;
  throw Error(fmt::format("{}: {} has no field {}; its fields are {:.600}", option, path_, name,
                          fmt::to_string(fmt::join(field_names(), ", "))));
}

bool VectorSource::holds_numbers(int field) const {
  const OGRFieldType type = definition().GetFieldDefn(field)->GetType();
  return type == OFTInteger || type == OFTInteger64 || type == OFTReal;
}

void VectorSource::read(std::span<const int> fields, bool with_location,
                        const std::function<void(OGRFeature&)>& visit) const {
  std::set<int> needed(fields.begin(), fields.end());
  needed.insert(coordinates_.begin(), coordinates_.end());
  if (geometry_text_) needed.insert(*geometry_text_);
  // Names that differ only in case stand for the first of them.
  Names ignored = field_names();
  std::erase_if(ignored, [&](const std::string& name) {
    return needed.contains(definition().GetFieldIndex(name.c_str()));
  });
  if (!with_location) ignored.emplace_back("OGR_GEOMETRY");
  // A condition may read any field.
  if (!is_filtered_) layer_->SetIgnoredFields(const_cast<const char**>(to_gdal(ignored).List()));
  read_whole(visit);
  layer_->SetIgnoredFields(nullptr);
}

void VectorSource::read_whole(const std::function<void(OGRFeature&)>& visit) const {
  const GdalErrors errors("cannot read " + path_);
  for (const auto& feature : *layer_) {
    errors.check();
    visit(*feature);
  }
  errors.check();
}

std::optional<double> VectorSource::parse(std::string_view text, int field) const {
  return parse_decimal(text, csv_ ? csv_->decimal_mark(static_cast<std::size_t>(field)) : '.');
}

std::optional<double> VectorSource::number(const OGRFeature& feature, int field) const {
  std::optional<double> value;
  if (holds_numbers(field)) {
    if (feature.IsFieldSetAndNotNull(field)) value = feature.GetFieldAsDouble(field);
  } else if (const std::optional<std::string> written = text(feature, field)) {
    value = parse(*written, field);
    if (!value) {
      throw Error(
          fmt::format("{}: {} is \"{:.40}\", which is not a number without units or thousands "
                      "separators; correct it, or if it "
                      "marks a missing value, pass it to --nodata",
                      place_of(feature), definition().GetFieldDefn(field)->GetNameRef(), *written));
    }
  }
  const auto marks = [&](double nodata) {
    return *value == nodata ||
           (*value == static_cast<float>(*value) && *value == static_cast<float>(nodata));
  };
  if (!value || !std::isfinite(*value) || std::ranges::any_of(nodata_numbers_, marks)) {
    return std::nullopt;
  }
  if (std::abs(*value) > kMaxMagnitude) {
    throw Error(fmt::format(
        "{0}: {1} is {2}, beyond the limit of +-{3}; if it marks a missing value, pass --nodata "
        "{2}",
        place_of(feature), definition().GetFieldDefn(field)->GetNameRef(), *value, kMaxMagnitude));
  }
  return value;
}

std::optional<std::string> VectorSource::text(const OGRFeature& feature, int field) const {
  if (!feature.IsFieldSetAndNotNull(field)) return std::nullopt;
  std::string value(trimmed(feature.GetFieldAsString(field)));
  if (value.empty() || std::ranges::contains(nodata_, value)) return std::nullopt;
  return value;
}

std::optional<Point> VectorSource::point(const OGRFeature& feature) const {
  if (coordinates_.empty()) {
    const OGRGeometry* geometry = feature.GetGeometryRef();
    if (geometry == nullptr && geometry_text_ && text(feature, *geometry_text_)) {
      throw Error(fmt::format("{}: \"{:.40}\" is not a geometry in WKT", place_of(feature),
                              feature.GetFieldAsString(*geometry_text_)));
    }
    return geometry != nullptr ? representative_point(*geometry) : std::nullopt;
  }
  const std::optional<double> x = number(feature, coordinates_[0]);
  const std::optional<double> y = number(feature, coordinates_[1]);
  return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

std::string VectorSource::place_of(const OGRFeature& feature) const {
  if (!csv_) return fmt::format("feature {} of {}", feature.GetFID(), path_);
  const auto row = static_cast<std::size_t>(feature.GetFID());
  return fmt::format("line {} of {} (data row {})", csv_->line_of(row - 1), path_, row);
}

}  // namespace geocluster
