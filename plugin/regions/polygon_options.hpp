#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "geocluster/core/option.hpp"

namespace geocluster {

enum class Attribute : std::uint8_t { kName, kColor, kPixels, kArea, kMeans, kDeviations };
inline constexpr std::array kAttributeNames{"name", "color", "pixels",
                                            "area", "means", "deviations"};
using Attributes = std::set<Attribute>;

/// What the polygons of a map are to be like.
struct PolygonOptions {
  std::optional<Attributes> attributes;  ///< Unless they are given, the usual ones that are known.
  std::optional<double> tolerance;
  bool dissolve = false;
  std::string value_field;  ///< Empty for class or segment.
};

/// All but `dissolve`, which means nothing for segments.
OptionTable declare_options(PolygonOptions& options);
OptionTable dissolve_option(PolygonOptions& options);

}  // namespace geocluster
