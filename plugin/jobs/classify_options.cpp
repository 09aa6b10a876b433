#include "geocluster/plugin/jobs/classify_options.hpp"

#include <algorithm>
#include <iterator>

namespace geocluster {
namespace {

OptionTable fit_options(ClassifyOptions& options) {
  OptionTable table = declare_options(options.kmeans);
  std::ranges::move(
      OptionTable{
          {.name = "method",
           .placeholder = "NAME",
           .help = "Clustering method.",
           .value = bind::choice(options.method, {"kmeans"})},
          {.name = "init-centers",
           .placeholder = "FILE.csv",
           .help = "Start from these centres, on every pixel: one per row, in input units, with "
                   "no header.",
           .value = bind::text(options.init_centers)},
          {.name = "scale",
           .placeholder = "MODE",
           .help = "Divide each band by its standard deviation: always (standard), never (none), "
                   "or if the bands are plainly in different units (auto).",
           .value = bind::choice(options.scale, {"auto", "none", "standard"})},
      },
      std::back_inserter(table));
  return table;
}

OptionTable output_options(ClassifyOptions& options) {
  return {
      {.name = "output-format",
       .aliases = {"-of", "-f", "--of", "--format"},
       .placeholder = "NAME",
       .help = "GDAL format, such as COG. Default: from the extension of OUTPUT.",
       .value = bind::text(options.format)},
      {.name = "creation-option",
       .aliases = {"-co", "--co"},
       .placeholder = "NAME=VALUE",
       .help = "GDAL creation option for the output.",
       .value = bind_name_values(options.creation_options)},
      {.name = "report",
       .placeholder = "FILE.json",
       .help = "Also write the classes, the course of the fit and the timings.",
       .value = bind::text(options.report)},
      {.name = "overwrite",
       .aliases = {"-overwrite"},
       .help = "Replace existing outputs.",
       .value = bind::flag(options.overwrite)},
  };
}

OptionTable resource_options(ClassifyOptions& options) {
  return {
      {.name = "device",
       .placeholder = "NAME",
       .help = "Where to compute. auto uses a GPU if the job is large enough to gain by it.",
       .value = bind::choice(options.device, {"auto", "cpu", "cuda"})},
      {.name = "threads",
       .placeholder = "N",
       .help = "CPU threads to work with. Default: one per core.",
       .value = bind::integer(options.threads, 1, 1024)},
      {.name = "memory",
       .placeholder = "SIZE",
       .help = "Memory budget, such as 512M or 4G. Default: half of what the machine or container "
               "has.",
       .value = bind::bytes(options.memory)},
      {.name = "gpu-memory",
       .placeholder = "SIZE",
       .help =
           "Most GPU memory to keep samples in; the rest stream through. Default: what is free.",
       .value = bind::bytes(options.gpu_memory)},
  };
}

}  // namespace

std::vector<OptionGroup> declare_options(ClassifyOptions& options) {
  return {{"Fit", fit_options(options)},
          {"Input", declare_options(options.raster)},
          {"Output", output_options(options)},
          {"Resources", resource_options(options)}};
}

}  // namespace geocluster
