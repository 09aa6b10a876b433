#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/input/layer.hpp"
#include "geocluster/plugin/input/map_grid.hpp"
#include "geocluster/plugin/input/raster_options.hpp"
#include "geocluster/plugin/model/colors.hpp"

namespace geocluster {

struct FeatureBand : ModelBand {
  std::string file;
  std::string description;
  double weight = 1;
};

/// How the inputs become samples. Bands, types, grids, nodata, masks and fill are all settled here.
struct RasterLayout {
  std::string name;                       ///< Of the inputs, for messages.
  std::set<std::filesystem::path> files;  ///< All that are read.
  MapGrid grid;
  Tiling tiling;  ///< The windows in which the map is read.
  std::vector<Layer> layers;

  SampleType type = SampleType::kUInt8;
  std::size_t input_bands = 0;  ///< Chosen or not.
  std::vector<FeatureBand> bands;
  NodataRule nodata_rule = NodataRule::kAny;
  std::optional<TrueColor> true_color;

  Size size() const { return grid.size(); }
  std::vector<BandUnits> units() const;
  bool has_fill(FillRule::Scope scope) const;
  std::size_t sample_bytes() const { return bands.size() * size_of(type); }
  /// For each pixel of a Piece.
  std::size_t piece_bytes(const Layer& layer) const {
    return layer.bands.size() * size_of(type) + 1;
  }
  /// What GDAL decodes to give one pixel of the map.
  std::size_t decoded_pixel_bytes() const;
};

/// With a `model`, the bands are that model's.
RasterLayout describe_rasters(const std::vector<std::string>& inputs, const RasterOptions& options,
                              Notes& notes, const Model* model = nullptr,
                              const Progress& progress = {});

}  // namespace geocluster
