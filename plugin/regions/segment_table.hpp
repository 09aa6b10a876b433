#pragma once

#include <cstdint>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/input/image.hpp"
#include "geocluster/plugin/output/scratch_file.hpp"
#include "geocluster/plugin/regions/region.hpp"

namespace geocluster {

/// What is known of each segment, on disk and by its id. Ids count from 1. Thread-safe.
class SegmentTable {
 public:
  struct Row {
    Measures measures;
    MapValue class_id = 0;  ///< 0 if it has none.
  };

  /// Measures the `image` within each of the `segments`.
  SegmentTable(const Image& segments, const Image& image, const ScratchFile& scratch,
               const Progress& progress);

  MapValue count() const { return count_; }
  const RasterLayout& image() const { return image_; }
  Row operator[](MapValue id) const;

  /// All the pixels of a segment have the same class.
  void take_classes(const Image& segments, const Image& classes, const Progress& progress) const;

 private:
  std::uint64_t offset_of(MapValue id) const;

  const RasterLayout& image_;
  const ScratchFile& scratch_;
  std::size_t row_words_;
  MapValue count_ = 0;
};

}  // namespace geocluster
