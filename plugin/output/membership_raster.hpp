#pragma once

#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"

namespace geocluster {

/// A band for each of MAFIA's classes, in order of id, that is 1 wherever its rule holds.
class MembershipRaster {
 public:
  static constexpr std::size_t kMostClasses = 256;

  /// `rules` are the model's, in stored units. Messages call the file `name`.
  MembershipRaster(const RasterTarget& target, const MapGrid& grid, const Model& model,
                   std::vector<mafia::Rule> rules, Notes& notes);

  /// The pixels of a window, for the raster. Thread-safe.
  std::vector<std::byte> paint(const Window& window, const LabeledBlock& block) const;
  TiledRaster& raster() { return raster_; }

 private:
  int width_;
  std::vector<mafia::Rule> rules_;
  std::vector<std::size_t> order_;  ///< The class of each band.
  TiledRaster raster_;
};

}  // namespace geocluster
