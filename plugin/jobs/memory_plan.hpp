#pragma once

#include <cstddef>

#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/jobs/workload.hpp"

namespace geocluster {

/// Per entry of a covariance: its sums, its value, its factor, and its place in a JSON document.
inline constexpr std::size_t kCovarianceBytes = 48;

/// How a job spends its memory budget. None of it affects the result.
struct MemoryPlan {
  int threads = 1;
  std::size_t gdal_cache_bytes = 0;
  std::size_t open_sources = 0;  ///< Of a virtual raster, in all threads together.
  std::size_t shared_piece_bytes = 0;
  std::size_t table_bytes = 0;  ///< For affinity propagation or MAFIA.
  std::size_t image_cache_bytes = 0;
  bool lacks_rows = false;            ///< That cache cannot hold a row of the image's blocks.
  std::size_t kept_sample_bytes = 0;  ///< Samples beyond this are decoded again for each pass.

  /// Tells the user if the budget makes the job slow.
  void add_note(Notes& notes) const;
};

/// Pays for the fit first, then for as many of `threads` as it can, and keeps samples in the rest.
/// Throws an Error that names the memory needed if not even one thread fits.
MemoryPlan plan_memory(std::size_t budget, int threads, const RasterLayout& layout,
                       const Workload& work);

}  // namespace geocluster
