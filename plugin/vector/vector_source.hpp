#pragma once

#include <ogrsf_frmts.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "geocluster/plugin/gdal/grid.hpp"
#include "geocluster/plugin/vector/clean_csv.hpp"
#include "geocluster/plugin/vector/vector_options.hpp"

namespace geocluster {

/// The features of one layer or table, which can be read again and again, by one thread at a time.
class VectorSource {
 public:
  /// A CSV is held in memory, and may have `most_bytes`. Throws Error.
  VectorSource(std::string path, const VectorOptions& options, std::size_t most_bytes,
               Notes& notes);

  const std::string& name() const { return path_; }
  const std::set<std::filesystem::path>& files() const { return files_; }
  std::size_t bytes_held() const { return csv_ ? csv_->bytes() : 0; }
  GDALDataset& dataset() const { return *dataset_; }
  OGRLayer& layer() const { return *layer_; }
  OGRFeatureDefn& definition() const { return *layer_->GetLayerDefn(); }

  std::vector<std::string> field_names() const;
  /// The first of `names` that there is, in any letter case.
  std::optional<int> find_field(std::span<const std::string> names) const;
  /// Throws an Error that blames `option` if there is none.
  int field(const std::string& name, const std::string& option) const;
  bool holds_numbers(int field) const;

  bool has_location() const {
    return !coordinates_.empty() || definition().GetGeomFieldCount() > 0;
  }
  /// The fields that hold x and y, if the layer has no geometries of its own.
  const std::vector<int>& coordinate_fields() const { return coordinates_; }
  bool has_location_in_fields() const { return !coordinates_.empty() || geometry_text_; }
  bool holds_location(int field) const {
    return field == geometry_text_ || std::ranges::contains(coordinates_, field);
  }
  /// WKT, or empty if it is unknown.
  const std::string& crs() const { return crs_; }

  /// Shows `visit` every feature. Only the `fields` need be filled in, and the location if asked.
  void read(std::span<const int> fields, bool with_location,
            const std::function<void(OGRFeature&)>& visit) const;
  void read_whole(const std::function<void(OGRFeature&)>& visit) const;

  /// Each is empty if the value is missing. They throw an Error that names the feature and the
  /// field if it is not a number.
  std::optional<double> number(const OGRFeature& feature, int field) const;
  /// A line or an area counts by a point on it.
  std::optional<Point> point(const OGRFeature& feature) const;
  std::optional<std::string> text(const OGRFeature& feature, int field) const;
  std::optional<double> parse(std::string_view text, int field) const;

  /// For messages: "line 7 of towns.csv", or "feature 7 of towns.gpkg".
  std::string place_of(const OGRFeature& feature) const;

 private:
  void open(const VectorOptions& options, std::size_t most_bytes, Notes& notes);
  /// Returns whether their names say that they are longitude and latitude.
  bool find_coordinates(const VectorOptions& options);
  void find_crs(const std::string& given, bool is_lon_lat);

  std::string path_;
  std::set<std::filesystem::path> files_;
  std::unique_ptr<CleanCsv> csv_;
  Dataset dataset_;
  OGRLayer* layer_ = nullptr;
  bool is_filtered_;
  std::vector<int> coordinates_;
  std::optional<int> geometry_text_;  ///< The field from which GDAL reads a CSV's geometries.
  std::string crs_;
  std::vector<std::string> nodata_;
  std::vector<double> nodata_numbers_;
};

}  // namespace geocluster
