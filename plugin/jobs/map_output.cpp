#include "geocluster/plugin/jobs/map_output.hpp"

#include <algorithm>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {

RasterTarget MapOutput::target() const {
  return {format_.is_native() ? staged_.file() : staged_.scratch_file("map.tif"), format_.output()};
}

void MapOutput::finish(std::size_t memory_budget, Notes& notes, const Progress& progress) const {
  if (format_.is_native()) return;
  const CacheLimit cache(std::min(memory_budget / 2, 64 * kMebibyte) + 8 * kMebibyte);
  format_.convert(target().file, staged_.file(), notes, progress.part(share(), 0.99));
}

}  // namespace geocluster
