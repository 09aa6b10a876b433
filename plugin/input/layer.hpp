#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "geocluster/plugin/input/area_mask.hpp"
#include "geocluster/plugin/input/catalog.hpp"
#include "geocluster/plugin/input/fill.hpp"
#include "geocluster/plugin/input/placement.hpp"

namespace geocluster {

/// The stored values from `low` to `high`.
struct NodataRange {
  double low = 0;
  double high = 0;

  bool holds(double value) const { return value >= low && value <= high; }
};

struct LayerBand {
  int number = 0;  ///< In the raster, from 1.
  std::optional<NodataRange> nodata;
  bool complex = false;  ///< Its amplitude is the sample.
  bool signed_byte = false;
};

/// With `nodata` in place of what the band declares.
LayerBand layer_band(const InputBand& band, std::optional<double> nodata);

/// A band that gives no feature, but rules pixels out.
struct Screen {
  enum class Kind : std::uint8_t { kMask, kSceneClasses, kQualityBits };

  Kind kind = Kind::kMask;
  LayerBand band;
};

/// What is read from one raster, on its own grid: consecutive features, or only a verdict on
/// pixels.
struct Layer {
  InputRaster raster;
  Placement placement;
  std::size_t first_feature = 0;
  std::vector<LayerBand> bands;
  std::vector<int> masked_bands;  ///< Their GDAL masks apply.
  std::optional<int> alpha;
  FillRule fill;
  std::optional<Screen> screen;
  std::shared_ptr<const AreaMask> area;  ///< If set, it is drawn, and no raster is read.

  /// Set if the map's windows cut through its blocks. It is then read in these parts, which the
  /// windows share.
  std::optional<Tiling> chunks;

  /// Adds the band's GDAL mask, if that says more than its nodata value and the alpha band do.
  void heed_mask_of(const InputBand& band, bool with_whole_pixel_nodata);
  bool is_mask() const { return area || (screen && screen->kind == Screen::Kind::kMask); }
  /// What GDAL decodes to give one of its pixels.
  std::size_t decoded_pixel_bytes() const;
};

}  // namespace geocluster
