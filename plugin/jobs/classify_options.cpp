#include "geocluster/plugin/jobs/classify_options.hpp"

#include <utility>

#include "geocluster/core/error.hpp"

namespace geocluster {

OptionGroups declare_options(ClassifyOptions& options) {
  return declare_raster_options(
      options,
      {.labeling = {{.name = "distance",
                     .placeholder = "FILE.tif",
                     .label = "Distance from the class",
                     .help = "Also write each pixel's distance from its class.",
                     .value = bind::text(options.distance, Subject::kNewRaster),
                     .modes = kByCenters},
                    {.name = "confidence",
                     .placeholder = "FILE.tif",
                     .label = "Confidence",
                     .help = "With likelihood, also write the share of its class that lies farther "
                             "out than each pixel.",
                     .value = bind::text(options.confidence, Subject::kNewRaster),
                     .modes = kByCenters},
                    {.name = "memberships",
                     .placeholder = "FILE.tif",
                     .label = "Memberships",
                     .help = "With MAFIA, also write a band for each class, which is 1 wherever "
                             "its rule holds.",
                     .value = bind::text(options.memberships, Subject::kNewRaster),
                     .modes = kByRules}},
       .input = {cleaning_group(options.steps),
                 polygons_group(options.steps, dissolve_option(options.steps.polygon)),
                 reference_group(options.steps)}});
}

OptionGroups declare_raster_options(ClassifyOptions& options, OwnOptions own) {
  own.input.insert(own.input.begin(), {{"Input", declare_options(options.raster)},
                                       {"Grid", declare_options(options.raster.grid)}});
  own.output.push_back({.name = "rgb",
                        .placeholder = "BAND,BAND,BAND",
                        .label = "Bands that colour the classes (red, green, blue)",
                        .help =
                            "Colour the classes by these bands. Default: red, green and blue, if "
                            "they are known.",
                        .value = bind::words(options.raster.rgb),
                        .modes = kFitting});
  return declare_options(options, options.raster.weights, std::move(own));
}

void require_consistent(const ClassifyOptions& options) {
  require_consistent(static_cast<const JobOptions&>(options));
  if (!options.model.empty() && !options.raster.rgb.empty()) {
    throw UsageError("--rgb cannot be used with --model, which settles it");
  }
  if (options.metric() == Metric::kGreatCircle) {
    throw UsageError("--metric great-circle is for the locations of features");
  }
}

}  // namespace geocluster
