#include "geocluster/plugin/jobs/map_command_options.hpp"

namespace geocluster {
namespace {

OptionTable image_options(MapCommandOptions& options) {
  Option nodata = nodata_option("image-nodata", options.image);
  nodata.label = "Nodata of that image (stored value, or none)";
  return {
      {.name = "image",
       .placeholder = "FILE",
       .label = "Image that the map is of",
       .help = "The image that the map is of, on any grid: a raster, a folder of band files or a "
               "product. Repeat it to stack several.",
       .value = bind::texts(options.image_files, Subject::kRaster),
       .prominence = Prominence::kMain},
      {.name = "image-band",
       .placeholder = "BAND[,BAND...]",
       .label = "Bands of that image (numbers, names or ranges)",
       .help = "Its bands to use. Default: all but alpha and quality bands.",
       .value = bind::words(options.image.bands)},
      nodata,
  };
}

OptionGroups around(MapCommandOptions& options, OptionGroups groups, const OptionTable& output) {
  groups.push_back(
      {"Map", declare_map_options(options.map) + declare_window_options(options.map.grid)});
  groups.push_back({"Image", image_options(options)});
  groups.push_back({"Output", output + report_options(options)});
  groups.push_back({"Resources", resource_options(options)});
  return groups;
}

}  // namespace

OptionGroups declare_options(RefineOptions& options) {
  MapStepOptions& steps = options.steps;
  return with_main(
      {"recode", "majority", "min-size"},
      around(options,
             {cleaning_group(steps), polygons_group(steps, dissolve_option(steps.polygon)),
              reference_group(steps)},
             format_options(options)));
}

OptionGroups declare_options(PolygonizeOptions& options) {
  MapStepOptions& steps = options.steps;
  return with_main(
      {"dissolve", "simplify"},
      around(options,
             {{"Polygons", dissolve_option(steps.polygon) + declare_options(steps.polygon)}},
             format_options(options) + declare_options(steps.polygon_layer)));
}

OptionGroups declare_options(AssessOptions& options) {
  MapStepOptions& steps = options.steps;
  return with_main(
      {"match", "reference-field"},
      around(options,
             {{"Accuracy", OptionTable{recode_option(steps)} + declare_options(steps.accuracy)}},
             {}));
}

}  // namespace geocluster
