#include "geocluster/plugin/jobs/command_options.hpp"

#include <tbb/info.h>

#include "geocluster/plugin/jobs/usable_memory.hpp"

namespace geocluster {

bool CommandOptions::reports_in_html() const {
  return !report.empty() && !lower_case(report).ends_with(".json");
}

std::size_t CommandOptions::memory_budget() const { return memory ? *memory : usable_memory() / 2; }

int CommandOptions::thread_count() const {
  return threads ? static_cast<int>(*threads) : tbb::info::default_concurrency();
}

OptionTable format_options(CommandOptions& options) {
  return {
      {.name = "output-format",
       .aliases = {"-of", "-f", "--of", "--format"},
       .placeholder = "NAME",
       .help = "GDAL format, such as COG or GPKG. Default: from the extension of OUTPUT.",
       .value = bind::text(options.format)},
      {.name = "creation-option",
       .aliases = {"-co", "--co", "-dsco"},
       .placeholder = "NAME=VALUE",
       .help = "GDAL creation option for the output.",
       .value = bind::name_values(options.creation_options)},
  };
}

OptionTable report_options(CommandOptions& options) {
  return {
      {.name = "report",
       .placeholder = "FILE.json|.html",
       .help = "Also write what was found: as JSON for programs, or as one page for people.",
       .value = bind::text(options.report)},
      {.name = "overwrite",
       .aliases = {"-overwrite"},
       .help = "Replace existing outputs.",
       .value = bind::flag(options.overwrite)},
  };
}

OptionTable resource_options(CommandOptions& options) {
  return {
      {.name = "threads",
       .placeholder = "N",
       .help = "CPU threads to work with. Default: one per core.",
       .value = bind::integer(options.threads, 1, 1024)},
      {.name = "memory",
       .placeholder = "SIZE",
       .help = "Memory budget, such as 512M or 4G. Default: half of what the machine or container "
               "has.",
       .value = bind::bytes(options.memory)},
  };
}

OptionTable declare_options(LayerOptions& options) {
  return {
      {.name = "layer-creation-option",
       .aliases = {"-lco", "--lco"},
       .placeholder = "NAME=VALUE",
       .help = "GDAL creation option for the layer that is written.",
       .value = bind::name_values(options.creation_options)},
      {.name = "output-layer",
       .aliases = {"-nln"},
       .placeholder = "NAME",
       .help = "Name of that layer. Default: that of its file.",
       .value = bind::text(options.name)},
  };
}

}  // namespace geocluster
