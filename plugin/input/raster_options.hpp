#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/option.hpp"
#include "geocluster/plugin/input/map_grid.hpp"

namespace geocluster {

/// In how many of its bands a pixel must be nodata to be left out.
enum class NodataRule : std::uint8_t { kAny, kAll };

/// Which values of the inputs become samples.
struct RasterOptions {
  std::vector<std::string> bands;  ///< Numbers, names or ranges. Empty for the usual ones.
  std::vector<double> weights;     ///< Of each of those, or empty. Weight 0 leaves a band out.
  std::vector<std::string> rgb;    ///< The bands that colour the classes.
  std::vector<std::string> subdatasets;
  std::vector<std::string> open_options;

  /// If set, `nodata` replaces what the files declare, and no fill is assumed.
  bool nodata_given = false;
  std::optional<double> nodata;
  NodataRule nodata_rule = NodataRule::kAny;
  std::string mask;
  std::string mask_layer;
  bool mask_clouds = false;

  GridOptions grid;
  std::optional<MapGrid> map_grid;  ///< That of a map, in place of what `grid` says.
};

/// All but the weights, the colours and the grid, which the help lists elsewhere.
OptionTable declare_options(RasterOptions& options);
/// Those that apply to a map of classes.
OptionTable declare_map_options(RasterOptions& options);
Option nodata_option(const char* name, RasterOptions& options);

}  // namespace geocluster
