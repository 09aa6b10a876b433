#pragma once

#include <string>
#include <vector>

#include "geocluster/core/option.hpp"

namespace geocluster {

/// Which features of an input are read, and how.
struct VectorOptions {
  std::string layer;
  std::string where;
  std::vector<std::string> coordinates;  ///< The names of two columns, or empty.
  std::string crs;                       ///< Empty for the layer's own, or `none`.
  std::vector<std::string> nodata;
  std::vector<std::string> open_options;
};

OptionTable declare_options(VectorOptions& options);

}  // namespace geocluster
