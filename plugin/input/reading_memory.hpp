#pragma once

#include <cstddef>

#include "geocluster/plugin/input/raster_layout.hpp"

namespace geocluster {

/// The memory that a step needs.
struct MemoryNeed {
  std::size_t shared = 0;
  std::size_t per_thread = 0;

  MemoryNeed operator+(const MemoryNeed& other) const {
    return {shared + other.shared, per_thread + other.per_thread};
  }
  std::size_t with(std::size_t threads) const { return shared + threads * per_thread; }
};

/// What one thread needs in order to read its windows.
struct ReadingMemory {
  std::size_t bytes = 0;
  std::size_t cache_bytes = 0;       ///< The part of `bytes` that is in GDAL's block cache.
  std::size_t more_cache_bytes = 0;  ///< Without these it works, but decodes blocks many times.
  std::size_t open_sources = 0;      ///< Of virtual rasters.
  std::size_t depth = 0;             ///< Of the deepest of those.
  Size largest_block;
};

ReadingMemory reading_memory(const RasterLayout& layout);

/// Enough to keep each shared chunk until the last window that needs it.
std::size_t shared_piece_bytes(const RasterLayout& layout, std::size_t threads);

}  // namespace geocluster
