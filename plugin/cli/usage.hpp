#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/jobs/command_options.hpp"

namespace geocluster::cli {

/// An option's help with its choices, default and aliases, wrapped to `width`.
std::string help_text(const Option& option, std::size_t width);

/// A command's options in the vocabulary of `gdal --json-usage`.
std::string json_usage(const std::string& command, const std::string& summary,
                       const std::vector<OptionGroup>& groups);

}  // namespace geocluster::cli
