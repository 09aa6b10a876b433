#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/cli/commands.hpp"

namespace geocluster::cli {

/// An option's help with its choices, default and aliases, wrapped to `width`.
std::string help_text(const Option& option, std::size_t width);

/// The same of a command's files.
std::string files_help(const Subcommand& command, std::size_t width);

/// In the vocabulary of `gdal --json-usage`, with what forms need besides.
std::string json_usage(const Subcommand& command);
std::string json_usage(const std::vector<Subcommand>& commands);

}  // namespace geocluster::cli
