#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/plugin/jobs/job_options.hpp"

namespace geocluster::cli {

/// Lets GDAL take its general options (`--config`, `--optfile`, `--debug`, `--formats`), and
/// rewrites each alias, such as `-of`, to its option's name. `arguments` leave out the program.
/// Empty if GDAL has answered the request itself.
std::optional<std::vector<std::string>> apply_gdal_conventions(
    const std::vector<std::string>& arguments, const std::vector<OptionGroup>& groups);

}  // namespace geocluster::cli
