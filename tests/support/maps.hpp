#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geocluster/tests/support/layers.hpp"

namespace geocluster::test {

/// A map in memory. 0 is nodata.
struct Plane {
  int width = 0;
  std::vector<int> values;

  int height() const { return static_cast<int>(values.size()) / width; }
  /// 0 outside.
  int at(int x, int y) const;
  bool operator==(const Plane&) const = default;
};

/// Classes from 1, or with `nodata` from 0. A pixel repeats a neighbour with the chance `cohesion`.
Plane random_map(Size size, int classes, bool nodata, double cohesion, std::uint64_t seed);
Plane read_plane(const std::string& path);

/// By flood fill: the positions of the pixels of each 4-connected region, without nodata.
std::vector<std::vector<std::size_t>> regions_of(const Plane& map);
/// Whether a region has only nodata around it.
bool is_island(const Plane& map, const std::vector<std::size_t>& region);

/// A test of the commands that work on maps.
class MapTest : public FeaturesTest {
 protected:
  /// Each writes a file in the test's folder, and returns its path.
  std::string write_map(const Plane& map, const std::string& name = "in.tif",
                        GDALDataType type = GDT_Byte) const;
  std::string write_image(int width, const Table& pixels, GDALDataType type = GDT_UInt16,
                          const std::string& name = "image.tif") const;
  /// Copies of a raster with other blocks, each with other resources to pass.
  static std::vector<std::pair<std::string, Arguments>> other_layouts(const std::string& raster);

  struct Made {
    Plane map;
    nlohmann::json report;
    std::string notes;
  };
  /// Runs a command that writes out.tif.
  Made make(const std::string& command, const std::string& input, const Arguments& options) const;

  /// The values of a `field` of the layer, drawn by GDAL on the grid of `raster`.
  static Plane burn(const ReadLayer& layer, const std::string& field, const std::string& raster);
};

Arguments operator+(Arguments first, const Arguments& second);

}  // namespace geocluster::test
