#include "geocluster/plugin/regions/cleaning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/regions/majority.hpp"
#include "geocluster/plugin/regions/map_writer.hpp"
#include "geocluster/plugin/regions/strips.hpp"

namespace geocluster {
namespace {

/// Whether anything but a nodata value can leave a pixel out.
bool may_have_gaps(const RasterLayout& layout) {
  const Layer& layer = layout.layers.front();
  const MapGrid& grid = layout.grid;
  return layout.layers.size() > 1 || layer.alpha || !layer.masked_bands.empty() ||
         !layer.fill.bands.empty() || !layer.placement.is_shifted_copy() ||
         grid.reference != layer.raster.path ||
         overlap(grid.window, {0, 0, grid.whole.size}).size.pixels() != grid.size().pixels();
}

/// The map's own, widened for the new values, and with a nodata value if it will need one.
BandFormat format_after(const ClassMap& map, const RecodeTable& recode, bool takes_nodata) {
  BandFormat format = map.format;
  if (takes_nodata) format.nodata.reset();
  if (format.type == GDT_UInt64) format.type = GDT_Int64;
  const auto make_room = [&](double value) {
    int clamped = FALSE;
    int rounded = FALSE;
    const double stored = GDALAdjustValueToDataType(format.type, value, &clamped, &rounded);
    if (stored == value || !is_map_value(value)) return;
    format.type = GDALDataTypeUnionWithValue(format.type, value, FALSE);
  };
  bool removes = takes_nodata;
  for (const auto& [from, to] : recode.targets) {
    removes = removes || to == kNoValue;
    make_room(static_cast<double>(to));
  }
  if (format.nodata) {
    make_room(*format.nodata);
  } else if (GDALDataTypeIsFloating(format.type) != FALSE) {
    format.nodata = NAN;
  } else if (removes || may_have_gaps(map.layout)) {
    format.nodata = GDALAdjustValueToDataType(format.type, kLargestMapValue, nullptr, nullptr);
  }
  return format;
}

}  // namespace

CleanedMap clean_map(const ClassMap& map, const Image& pixels, Cleaning cleaning,
                     const RasterTarget& target, Notes& notes, const Progress& progress) {
  RecodeTable& recode = cleaning.recode;
  const bool takes_nodata = recode.settle_nodata(map.format.nodata);
  const BandFormat format = format_after(map, recode, takes_nodata);
  if (takes_nodata) {
    notes.push_back(fmt::format("--recode makes {} a class, so nodata is {} in {}",
                                map.format.nodata.value_or(0), format.nodata.value_or(0),
                                target.name));
  }
  const auto is_listed = [&](const auto& row) { return map.legend.classes.contains(row.first); };
  if (!map.legend.classes.empty() && !recode.targets.empty() &&
      std::ranges::none_of(recode.targets, is_listed)) {
    notes.push_back(
        fmt::format("--recode names none of the classes that {} lists", map.layout.name));
  }
  if (!map.legend.palette.empty() && !TiledRaster::can_have_palette(format.type)) {
    notes.push_back(fmt::format(
        "a GeoTIFF of {} has no palette, so the colours are only in the attribute table",
        GDALGetDataTypeName(format.type)));
  }
  MapWriter writer(target, map.layout.grid, format, recode.apply(map.legend), notes);

  const SieveRule& rule = cleaning.sieve;
  const int height = map.layout.size().height;
  const int radius = cleaning.majority_size / 2;
  const std::size_t bands = rule.image != nullptr ? rule.weights.size() : 0;
  const auto clean = [&](const Window& strip) {
    Runs runs = read_runs(pixels, strip.y - radius, strip.size.height + 2 * radius);
    recode.apply(runs);
    if (radius > 0) runs = filter_by_majority(runs, strip.y, strip.size.height, radius);
    return rule.least_size > 1 ? sift(std::move(runs), height, rule)
                               : SiftedRows{std::move(runs), {}, {}};
  };
  SeamSieve seams(height, rule);
  const auto write = [&](const SiftedRows& strip) {
    if (rule.least_size == 1) {
      writer.write(strip.runs);
      return;
    }
    if (seams.held_runs() * StripLimits::bytes_per_run(bands) > cleaning.seam_bytes) {
      throw Error(fmt::format(
          "regions under {} pixels reach over more rows of {} than fit in memory; pass a larger "
          "--memory or a smaller --min-size",
          rule.least_size, map.layout.name));
    }
    writer.write(seams.add(strip));
  };
  for_each_strip(pixels, StripLimits(bands), clean, write, progress);
  return {std::move(writer).close(), seams.counts()};
}

}  // namespace geocluster
