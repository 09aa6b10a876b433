#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/input/reading_memory.hpp"
#include "geocluster/plugin/output/scratch_file.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"
#include "geocluster/plugin/segments/image_survey.hpp"
#include "geocluster/plugin/segments/region_graph.hpp"

namespace geocluster {

struct SegmentPlan {
  std::vector<FeatureScale> scales;  ///< For each band.
  MergeRule rule;
  std::size_t seam_bytes = SIZE_MAX;  ///< For the regions that await the next row of blocks.
  std::uint32_t most_segments = UINT32_MAX - 1;
};

/// Beside that of reading the image.
MemoryNeed segmenting_need(const RasterLayout& image);

/// Grows segments from single pixels by merge_regions(), and writes their ids, which count from 1.
/// Each block of the image is merged by itself, as far as that can be decided without its
/// neighbours. What is left is merged with what is left of those, so no border follows a block's.
/// Returns the number of segments.
std::uint32_t write_segments(const Image& image, const SegmentPlan& plan, ScratchFile& scratch,
                             const RasterTarget& target, Notes& notes, const Progress& progress);

}  // namespace geocluster
