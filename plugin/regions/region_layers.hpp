#pragma once

#include <cstdint>
#include <string>

#include "geocluster/plugin/output/staged_output.hpp"
#include "geocluster/plugin/regions/region_fields.hpp"

namespace geocluster {

struct LayerTarget {
  const VectorFormat& format;
  const StagedOutput& output;
  std::string layer_name{};  ///< Empty for that of the file.
};

/// Returns the number of features.
std::uint64_t write_polygons(const RegionSource& source, const PolygonOptions& options,
                             const LayerTarget& target, Notes& notes, const Progress& progress);

/// A table without geometries, with a row for each of the source's segments in order of id.
void write_statistics(const RegionSource& source, const LayerTarget& target, Notes& notes,
                      const Progress& progress);

}  // namespace geocluster
