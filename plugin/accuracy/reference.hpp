#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <set>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/accuracy/accuracy_options.hpp"
#include "geocluster/plugin/accuracy/cross_table.hpp"
#include "geocluster/plugin/regions/map_pixels.hpp"

namespace geocluster {

/// What is known to be true, on the grid of a map.
class Reference {
 public:
  /// Adds what lies on some rows of the map to a table. Thread-safe.
  using Comparison = std::function<void(const Runs&, CrossTable&)>;

  virtual ~Reference() = default;

  virtual MemoryNeed need() const = 0;
  /// For the current arena's threads.
  virtual Comparison open() const = 0;

  std::string name;
  std::set<std::filesystem::path> files;
  MapLegend legend;
  bool has_only_names = false;  ///< Its classes were numbered here, in the order of their names.
  const char* samples = "pixels";
  std::uint64_t outside = 0;  ///< Points that are off the map.
};

/// A raster, polygons or points. Vectors are held in memory, and may take `most_bytes`. Throws
/// Error.
std::unique_ptr<Reference> open_reference(const AccuracyOptions& options, const MapGrid& grid,
                                          std::size_t most_bytes, Notes& notes);

CrossTable cross_tabulate(const Image& map, const Reference& reference, const Progress& progress);

}  // namespace geocluster
