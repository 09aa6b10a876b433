#include "geocluster/plugin/regions/map_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/regions/class_map.hpp"

namespace geocluster {

MapWriter::MapWriter(const RasterTarget& target, const MapGrid& grid, BandFormat format,
                     MapLegend legend, Notes& notes)
    : name_(target.name),
      format_(std::move(format)),
      legend_(std::move(legend)),
      raster_(target, grid, format_, notes, legend_),
      tally_(grid.own()) {}

template <typename T>
void MapWriter::write_as(const Runs& runs) {
  // Most runs are short, and one store of this many pixels is quicker than a loop over them.
  constexpr int kStep = 16;
  const double nodata = format_.nodata.value_or(NAN);
  T blank{};
  GDALCopyWords(&nodata, GDT_Float64, 0, &blank, format_.type, 0, 1);
  const Window window{0, runs.top, {runs.width(), runs.rows()}};
  pixels_.resize((window.size.pixels() + kStep) * sizeof(T));
  T* row = reinterpret_cast<T*>(pixels_.data());
  for (int y = 0; y < runs.rows(); ++y, row += runs.width()) {
    for (const Run run : runs.row(y)) {
      if (static_cast<double>(run.value) == nodata && run.value != kNoValue) {
        throw Error(fmt::format(
            "{} needs a value for nodata, and {} is a class; name an unused one with --nodata",
            name_, run.value));
      }
      const T value = run.value == kNoValue ? blank : static_cast<T>(run.value);
      for (int x = run.begin; x < run.end; x += kStep) std::fill_n(row + x, kStep, value);
    }
  }
  raster_.write(window, pixels_);
}

void MapWriter::write(const Runs& runs) {
  if (runs.rows() == 0) return;
  if (format_.description != kSegmentBand || !legend_.classes.empty()) tally_.add(runs);
  const int bytes = GDALGetDataTypeSizeBytes(format_.type);
  if (GDALDataTypeIsFloating(format_.type) != FALSE) {
    bytes == 4 ? write_as<float>(runs) : write_as<double>(runs);
  } else if (bytes <= 2) {
    // Signed values have the same bits.
    bytes == 1 ? write_as<std::uint8_t>(runs) : write_as<std::uint16_t>(runs);
  } else {
    bytes == 4 ? write_as<std::uint32_t>(runs) : write_as<std::uint64_t>(runs);
  }
}

MapLegend MapWriter::close() && {
  tally_.fill_in(legend_);
  raster_.close(legend_);
  return std::move(legend_);
}

}  // namespace geocluster
