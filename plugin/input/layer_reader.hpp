#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/plugin/input/layer.hpp"

namespace geocluster {

/// What layers find at a pixel, in bits. Those of all layers are joined by OR.
namespace finding {
inline constexpr std::uint8_t kOffMask = 1;
inline constexpr std::uint8_t kUnusable = 2;   ///< Not finite, masked by GDAL, or past the edge.
inline constexpr std::uint8_t kLacksBand = 4;  ///< Some feature is nodata.
inline constexpr std::uint8_t kHasBand = 8;    ///< Some feature is not.
inline constexpr std::uint8_t kFill = 16;
inline constexpr std::uint8_t kNotZero = 32;  ///< In a band that judges the whole stack's fill.
inline constexpr std::uint8_t kCloud = 64;
}  // namespace finding

/// One byte for each pixel of a window.
using Findings = std::vector<std::uint8_t>;

void add_findings(std::span<const std::uint8_t> more, std::span<std::uint8_t> findings);
/// Whether every pixel has one of `bits`.
bool all_have(const Findings& findings, std::uint8_t bits);

/// A window of a layer, on the layer's own grid.
struct Piece {
  Window window;
  SampleBuffer values;
  Findings findings;
};

/// `dataset` is the layer's raster, opened for this thread.
Piece read_piece(GDALDataset& dataset, const Layer& layer, SampleType type, const Window& window);
Piece draw_piece(const AreaMask& area, const Window& window);

/// What holds where the layer has no pixel.
std::uint8_t finding_outside(const Layer& layer);

}  // namespace geocluster
