#include "geocluster/plugin/input/raster_options.hpp"

#include <cpl_string.h>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

OptionTable common_options(RasterOptions& options) {
  return {
      {.name = "mask",
       .placeholder = "FILE",
       .label = "Mask",
       .help = "Work only inside these polygons, or where this raster is neither 0 nor nodata. "
               "Any grid and coordinate system will do.",
       .value = bind::text(options.mask, Subject::kLayer),
       .prominence = Prominence::kMain},
      {.name = "mask-layer",
       .placeholder = "NAME",
       .label = "Layer of the mask",
       .help = "The layer of a vector mask that has several.",
       .value = bind::text(options.mask_layer)},
      {.name = "open-option",
       .aliases = {"-oo", "--oo"},
       .placeholder = "NAME=VALUE",
       .label = "Open options (NAME=VALUE)",
       .help = "GDAL open option for the inputs.",
       .value = bind::name_values(options.open_options)},
  };
}

}  // namespace

Option nodata_option(const char* name, RasterOptions& options) {
  const auto set_nodata = [&options](std::string_view text) {
    options.nodata_given = true;
    options.nodata = parse_real(text);
    if (!options.nodata && !EQUAL(std::string(text).c_str(), "none")) {
      throw UsageError("expected a number, or none");
    }
  };
  return {.name = name,
          .placeholder = "V|none",
          .label = "Nodata (stored value, or none)",
          .help =
              "Stored value that marks missing data, in place of the declared nodata and of any "
              "assumed fill. Masks, alpha, NaN and infinities still apply.",
          .value = {.set = set_nodata}};
}

OptionTable declare_options(RasterOptions& options) {
  return OptionTable{
             {.name = "band",
              .aliases = {"-b"},
              .placeholder = "BAND[,BAND...]",
              .label = "Bands (numbers, names or ranges, such as 2-5,nir)",
              .help = "Bands to use: numbers, counted from 1 through all inputs, names such as B04 "
                      "or nir, "
                      "or ranges such as 2-8. Default: all but alpha and quality bands.",
              .value = bind::words(options.bands),
              .prominence = Prominence::kMain},
             {.name = "subdataset",
              .placeholder = "NAME[,NAME...]",
              .label = "Variables of a netCDF or HDF file",
              .help = "Variables to stack from a netCDF or HDF file. Each time step is a band.",
              .value = bind::words(options.subdatasets)},
             nodata_option("nodata", options),
             {.name = "nodata-rule",
              .placeholder = "RULE",
              .label = "Leave out pixels with nodata in this many bands",
              .help = "Leave a pixel out if any band is nodata, or only if all are. With all, the "
                      "nodata "
                      "value of the other pixels counts as a measurement.",
              .value = bind::choice(options.nodata_rule, std::array{"any", "all"})},
             {.name = "mask-clouds",
              .label = "Leave out clouds (Sentinel-2 and Landsat products)",
              .help =
                  "Leave out clouds and their shadows, by Sentinel-2's SCL or Landsat's QA_PIXEL.",
              .value = bind::flag(options.mask_clouds)},
         } +
         common_options(options);
}

OptionTable declare_map_options(RasterOptions& options) {
  return OptionTable{{.name = "band",
                      .aliases = {"-b"},
                      .placeholder = "BAND",
                      .label = "Band of the map",
                      .help = "The band that holds the map, if the file has several.",
                      .value = bind::words(options.bands)},
                     nodata_option("nodata", options)} +
         common_options(options);
}

}  // namespace geocluster
