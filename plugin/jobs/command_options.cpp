#include "geocluster/plugin/jobs/command_options.hpp"

#include <tbb/info.h>

#include <algorithm>

#include "geocluster/plugin/jobs/usable_memory.hpp"

namespace geocluster {

OptionTable all_options(const OptionGroups& groups) {
  OptionTable table;
  for (const OptionGroup& group : groups) table.append_range(group.options);
  return table;
}

OptionGroups with_main(const std::vector<std::string>& named, OptionGroups groups) {
  for (OptionGroup& group : groups) {
    for (Option& option : group.options) {
      if (std::ranges::contains(named, option.name)) option.prominence = Prominence::kMain;
    }
  }
  return groups;
}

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
       .label = "GDAL output format",
       .help = "GDAL format, such as COG or GPKG. Default: from the extension of OUTPUT.",
       .value = bind::text(options.format)},
      {.name = "creation-option",
       .aliases = {"-co", "--co", "-dsco"},
       .placeholder = "NAME=VALUE",
       .label = "Creation options (NAME=VALUE)",
       .help = "GDAL creation option for the output.",
       .value = bind::name_values(options.creation_options)},
  };
}

OptionTable report_options(CommandOptions& options) {
  return {
      {.name = "report",
       .placeholder = "FILE.json|.html",
       .label = "Report",
       .help = "Also write what was found: as JSON for programs, or as one page for people.",
       .value = bind::text(options.report, Subject::kNewFile),
       .prominence = Prominence::kMain},
      {.name = "overwrite",
       .aliases = {"-overwrite"},
       .label = "Replace existing outputs",
       .help = "Replace existing outputs.",
       .value = bind::flag(options.overwrite)},
  };
}

OptionTable resource_options(CommandOptions& options) {
  return {
      {.name = "threads",
       .placeholder = "N",
       .label = "CPU threads",
       .help = "CPU threads to work with. Default: one per core.",
       .value = bind::integer(options.threads, 1, 1024)},
      {.name = "memory",
       .placeholder = "SIZE",
       .label = "Memory budget (such as 512M or 4G)",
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
       .label = "Layer creation options (NAME=VALUE)",
       .help = "GDAL creation option for the layer that is written.",
       .value = bind::name_values(options.creation_options)},
      {.name = "output-layer",
       .aliases = {"-nln"},
       .placeholder = "NAME",
       .label = "Name of the written layer",
       .help = "Name of that layer. Default: that of its file.",
       .value = bind::text(options.name)},
  };
}

}  // namespace geocluster
