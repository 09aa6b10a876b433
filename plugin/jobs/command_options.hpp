#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/option.hpp"

namespace geocluster {

/// Options under the heading that the help gives them.
struct OptionGroup {
  std::string title;
  OptionTable options;
};

using OptionGroups = std::vector<OptionGroup>;

OptionTable all_options(const OptionGroups& groups);
/// Has forms show the `named` options from the start.
OptionGroups with_main(const std::vector<std::string>& named, OptionGroups groups);

/// What every command takes.
struct CommandOptions {
  std::vector<std::string> inputs;
  std::string output;
  std::string format;
  std::vector<std::string> creation_options;
  std::string report;
  bool overwrite = false;

  std::optional<std::size_t> threads;
  std::optional<std::size_t> memory;

  std::string command_line;  ///< As a shell would take it, for the report. It may be empty.

  bool reports_in_html() const;
  std::size_t memory_budget() const;
  int thread_count() const;
};

OptionTable format_options(CommandOptions& options);
OptionTable report_options(CommandOptions& options);
OptionTable resource_options(CommandOptions& options);

/// Of a layer that is written.
struct LayerOptions {
  std::string name;
  std::vector<std::string> creation_options;
};

OptionTable declare_options(LayerOptions& options);

}  // namespace geocluster
