#pragma once

#include "geocluster/plugin/output/raster_format.hpp"
#include "geocluster/plugin/output/staged_output.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"

namespace geocluster {

/// A map in the format that was asked for. It is written as a GeoTIFF, and converted if need be.
class MapOutput {
 public:
  /// Both must outlive it.
  MapOutput(const RasterFormat& format, const StagedOutput& staged)
      : format_(format), staged_(staged) {}

  /// Where to write the GeoTIFF.
  RasterTarget target() const;
  /// For a map that is only a step towards it.
  RasterTarget draft() const { return {staged_.scratch_file("draft.tif"), format_.output()}; }

  /// Of a job's time, the share up to the end of writing target().
  double share() const { return format_.is_native() ? 0.99 : 0.7; }
  /// `progress` is that of the whole job.
  void finish(std::size_t memory_budget, Notes& notes, const Progress& progress) const;

 private:
  const RasterFormat& format_;
  const StagedOutput& staged_;
};

}  // namespace geocluster
