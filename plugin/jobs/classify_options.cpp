#include "geocluster/plugin/jobs/classify_options.hpp"

#include "geocluster/core/error.hpp"

namespace geocluster {

OptionGroups declare_options(ClassifyOptions& options) {
  return declare_options(
      options, options.raster.weights,
      {.labeling = {{.name = "distance",
                     .placeholder = "FILE.tif",
                     .help = "Also write each pixel's distance from its class.",
                     .value = bind::text(options.distance)},
                    {.name = "confidence",
                     .placeholder = "FILE.tif",
                     .help = "With likelihood, also write the share of its class that lies farther "
                             "out than each pixel.",
                     .value = bind::text(options.confidence)},
                    {.name = "memberships",
                     .placeholder = "FILE.tif",
                     .help = "With MAFIA, also write a band for each class, which is 1 wherever "
                             "its rule holds.",
                     .value = bind::text(options.memberships)}},
       .input = {{"Input", declare_options(options.raster)},
                 {"Grid", declare_options(options.raster.grid)}},
       .output = {{.name = "rgb",
                   .placeholder = "BAND,BAND,BAND",
                   .help = "Colour the classes by these bands. Default: red, green and blue, if "
                           "they are known.",
                   .value = bind::words(options.raster.rgb)}}});
}

void require_consistent(const ClassifyOptions& options) {
  require_consistent(options, options.raster.weights);
  if (!options.model.empty() && !options.raster.rgb.empty()) {
    throw UsageError("--rgb cannot be used with --model, which settles it");
  }
  if (options.metric() == Metric::kGreatCircle) {
    throw UsageError("--metric great-circle is for the locations of features");
  }
}

}  // namespace geocluster
