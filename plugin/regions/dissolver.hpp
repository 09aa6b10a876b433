#pragma once

#include <functional>
#include <map>
#include <vector>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/output/scratch_file.hpp"
#include "geocluster/plugin/regions/outline.hpp"

namespace geocluster {

/// Gathers the regions of each value. Their outlines wait on disk, so that only one value's are
/// ever in memory.
class Dissolver {
 public:
  using TakeOutline = std::function<void(const Outline&)>;
  /// Gets a value, its measures, and a function that shows its outlines.
  using Take = std::function<void(MapValue, const Measures&,
                                  const std::function<void(const TakeOutline&)>&)>;

  explicit Dissolver(ScratchFile& scratch) : scratch_(scratch) {}

  /// Throws Error past kMaxListedClasses values.
  void add(const Region& region, const Outline& outline);
  /// In order of value.
  void for_each(const Take& take, const Progress& progress);

 private:
  struct Group {
    Measures measures;
    std::vector<int> waiting;  ///< For each outline: its ring count, ring ends and points.
    std::vector<ScratchFile::Extent> stored;
  };

  void store_waiting();

  ScratchFile& scratch_;
  std::map<MapValue, Group> groups_;
  std::size_t waiting_ = 0;
};

}  // namespace geocluster
