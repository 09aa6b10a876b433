#pragma once

#include <list>
#include <string>
#include <utility>

#include "geocluster/plugin/vector/layer_writer.hpp"

namespace geocluster {

inline constexpr std::size_t kShapefileNameBytes = 10;
inline constexpr int kShapefileFieldBytes = 254;

/// Widens `fields` until each holds all its values, and returns the type that holds all geometries.
/// Throws an Error that blames `output` if no Shapefile can.
OGRwkbGeometryType fit_to_shapefile(const LayerContents& contents, const std::string& output,
                                    std::list<OGRFieldDefn>& fields);

/// Makes a real field hold values up to `largest`, to the nearest `step`. False if it cannot.
bool size_for_shapefile(OGRFieldDefn& field, double step, double largest);

/// The size of a Shapefile's parts. Both functions throw an Error that names the remedy if one
/// would pass 2 GB.
class ShapefileSize {
 public:
  explicit ShapefileSize(std::string output) : output_(std::move(output)) {}

  /// It may be null.
  void add(const OGRGeometry* geometry);
  void add_field(const OGRFieldDefn& field);

 private:
  void require_within_limit() const;

  std::string output_;
  std::size_t rows_ = 0;
  std::size_t fields_ = 0;
  std::size_t row_bytes_ = 1;
  std::size_t shape_bytes_ = 0;
};

}  // namespace geocluster
