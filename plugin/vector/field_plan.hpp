#pragma once

#include <list>
#include <set>
#include <string>

#include "geocluster/plugin/vector/layer_writer.hpp"

namespace geocluster {

/// Hands out names that differ in more than letter case.
class UniqueNames {
 public:
  explicit UniqueNames(std::size_t most_bytes = std::string::npos) : most_bytes_(most_bytes) {}

  /// Takes `name` if it is free and short enough.
  bool try_take(const std::string& name);
  /// `name`, or else the like of it: cut short, or with _2, _3 and so on.
  std::string take(const std::string& name);

 private:
  std::size_t most_bytes_;
  std::set<std::string> taken_;
};

/// How a format is to hold a layer's fields, so that no value is lost.
struct FieldPlan {
  /// A Shapefile's sizes must be known ahead, so for that it goes through the features. Throws
  /// Error if they cannot fit.
  FieldPlan(const LayerContents& contents, const VectorFormat& format, Notes& notes);

  std::list<OGRFieldDefn> fields;
  UniqueNames names;
  OGRwkbGeometryType geometry_type;
};

/// A value that a format cannot store as it is, as text that loses nothing.
std::string as_text(const OGRFeature& feature, int field);

}  // namespace geocluster
