#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/scaling.hpp"
#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {

/// One raster of a stack, by a name that GDAL opens.
struct InputFile {
  std::string path;
  /// The metadata and other files of the product, if it is part of one.
  std::vector<std::string> product{};
  std::optional<BandUnits> units{};  ///< The product's, in place of any that the raster declares.
  bool on_request = false;           ///< Its band is classified only if it is asked for.
};

/// Replaces each product and each folder or archive of band files with its rasters, and each
/// container with those of its `subdatasets` that are named.
std::vector<InputFile> list_input_files(const std::vector<std::string>& inputs,
                                        const std::vector<std::string>& subdatasets, Notes& notes);

}  // namespace geocluster
