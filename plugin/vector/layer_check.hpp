#pragma once

#include <filesystem>

#include "geocluster/plugin/vector/layer_writer.hpp"

namespace geocluster {

/// What a format may drop in silence.
struct LayerTraits {
  std::size_t features = 0;
  std::size_t longest_text = 0;
  bool has_z = false;
  bool has_m = false;
  bool has_curves = false;

  /// Throws Error if a text is not UTF-8.
  void include(const OGRFeature& feature);
};

/// Drivers report success although they skipped a feature, cut a value short, or met a full disk.
/// Throws Error unless `file` holds what it was `given`.
void require_whole_layer(const LayerContents& contents, const LayerTraits& given,
                         const VectorFormat& format, const std::filesystem::path& file,
                         Notes& notes);

}  // namespace geocluster
