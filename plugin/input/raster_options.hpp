#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/option.hpp"

namespace geocluster {

/// Which values of a raster become samples.
struct RasterOptions {
  std::vector<int> bands;  ///< Counted from 1. Empty for all but alpha.
  /// If set, `nodata` replaces what the file declares, and no fill is assumed.
  bool nodata_given = false;
  std::optional<double> nodata;
  std::vector<std::string> open_options;
};

OptionTable declare_options(RasterOptions& options);

/// Binds a repeatable option that takes GDAL's NAME=VALUE, alone or joined by commas.
OptionValue bind_name_values(std::vector<std::string>& target);

}  // namespace geocluster
