#include "geocluster/plugin/regions/polygon_options.hpp"

namespace geocluster {
namespace {

constexpr double kLargestTolerance = 100;

Attributes parse_attributes(std::string_view text) {
  Attributes attributes;
  if (lower_case(text) == "none") return attributes;
  for (const std::string& word : split(text, ',')) {
    attributes.insert(static_cast<Attribute>(
        parse_choice(trimmed(word), {kAttributeNames.begin(), kAttributeNames.end()})));
  }
  return attributes;
}

}  // namespace

OptionTable declare_options(PolygonOptions& options) {
  return {
      {.name = "simplify",
       .placeholder = "PIXELS",
       .label = "Simplify borders by (pixels)",
       .help = "Straighten the borders by up to this distance. Neighbours still meet exactly.",
       .value = bind::real(options.tolerance, 0, kLargestTolerance)},
      {.name = "attributes",
       .placeholder = "A,B...|none",
       .label = "Fields of the polygons",
       .help = "Fields besides the class or segment: name, color, pixels, area, and each band's "
               "means and deviations. Default: all that are known, except deviations.",
       .value = {.set = [&options](auto text) { options.attributes = parse_attributes(text); }}},
      {.name = "value-field",
       .placeholder = "NAME",
       .label = "Name of the class or segment field",
       .help = "Name of the field for the map's values. Default: class, or segment.",
       .value = bind::text(options.value_field)},
  };
}

OptionTable dissolve_option(PolygonOptions& options) {
  return {{.name = "dissolve",
           .label = "One multipolygon for each class",
           .help = "Write one multipolygon for each class.",
           .value = bind::flag(options.dissolve)}};
}

}  // namespace geocluster
