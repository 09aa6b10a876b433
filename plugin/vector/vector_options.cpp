#include "geocluster/plugin/vector/vector_options.hpp"

#include "geocluster/core/error.hpp"

namespace geocluster {

OptionTable declare_options(VectorOptions& options) {
  const auto set_coordinates = [&options](std::string_view text) {
    options.coordinates = split(text, ',');
    if (options.coordinates.size() != 2) throw UsageError("expected two names, such as lon,lat");
  };
  return {
      {.name = "layer",
       .aliases = {"-l", "--input-layer"},
       .placeholder = "NAME",
       .label = "Layer of the input",
       .help = "The layer to read, if the input has several.",
       .value = bind::text(options.layer)},
      {.name = "where",
       .aliases = {"-where"},
       .placeholder = "SQL",
       .label = "Condition on the features (SQL)",
       .help = "Read and write only the features that meet this condition.",
       .value = bind::text(options.where)},
      {.name = "xy",
       .placeholder = "X,Y",
       .label = "Coordinate columns of a table (x, y)",
       .help =
           "The columns that hold a table's coordinates. Default: longitude and latitude, x and "
           "y, or the like.",
       .value = {.set = set_coordinates}},
      {.name = "crs",
       .aliases = {"-a_srs"},
       .placeholder = "CRS|none",
       .label = "Coordinate system, in place of the input's",
       .help =
           "The coordinate system of the input, such as EPSG:4326, in place of its own. none is "
           "a plane.",
       .value = bind::text(options.crs, Subject::kCrs)},
      {.name = "nodata",
       .placeholder = "V",
       .label = "Value that marks missing data",
       .help = "A number or text that marks a missing value, such as -9999 or NA.",
       .value = bind::texts(options.nodata)},
      {.name = "open-option",
       .aliases = {"-oo", "--oo"},
       .placeholder = "NAME=VALUE",
       .label = "Open options (NAME=VALUE)",
       .help = "GDAL open option for the input. A CSV takes ENCODING, SEPARATOR and HEADERS.",
       .value = bind::name_values(options.open_options)},
  };
}

}  // namespace geocluster
