#pragma once

#include "geocluster/plugin/input/layer_reader.hpp"

namespace geocluster {

/// Copies a piece to the pixels of a window of the map that `lookup` finds in it: its values to the
/// bands of `samples` from `first_band`, and its findings over those in `findings`.
void resample(const Piece& piece, const Lookup& lookup, std::size_t first_band,
              SampleBuffer& samples, Findings& findings);

}  // namespace geocluster
