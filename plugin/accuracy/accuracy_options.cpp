#include "geocluster/plugin/accuracy/accuracy_options.hpp"

namespace geocluster {

OptionTable declare_options(AccuracyOptions& options) {
  return {
      {.name = "match",
       .placeholder = "RULE",
       .label = "Matching of classes",
       .help = "Take each class of the map for the reference class that it covers most of "
               "(majority), or for the one with the same number or name. Default: majority, or "
               "same with --recode.",
       .value = bind::choice(options.matching, kMatchingNames)},
      {.name = "save-recode",
       .placeholder = "FILE.csv",
       .label = "Recoding table of the matching",
       .help = "Also write that matching, as a table for --recode.",
       .value = bind::text(options.save_recode, Subject::kNewFile)},
      {.name = "reference-field",
       .aliases = {"--field"},
       .placeholder = "NAME",
       .label = "Class field of the reference",
       .help = "The field with the classes of polygons or points. Default: class, or the only one.",
       .value = bind::text(options.field, Subject::kReferenceField)},
      {.name = "reference-layer",
       .aliases = {"--layer"},
       .placeholder = "NAME",
       .label = "Layer of the reference",
       .help = "The layer of a vector reference that has several.",
       .value = bind::text(options.layer)},
      {.name = "reference-crs",
       .placeholder = "CRS",
       .label = "Coordinate system of the reference, in place of its own",
       .help =
           "The coordinate system of a vector reference, such as EPSG:4326, in place of its own.",
       .value = bind::text(options.crs, Subject::kCrs)},
      {.name = "reference-band",
       .placeholder = "BAND",
       .label = "Band of the reference",
       .help = "The band of a raster reference that has several.",
       .value = bind::words(options.band)},
      {.name = "reference-nodata",
       .placeholder = "V|none",
       .label = "Nodata of the reference (stored value, or none)",
       .help = "The value that marks what is unlabelled, in place of the declared nodata.",
       .value = bind::text(options.nodata)},
  };
}

}  // namespace geocluster
