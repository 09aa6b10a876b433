#include "geocluster/plugin/accuracy/reference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/accuracy/vector_reference.hpp"
#include "geocluster/plugin/regions/class_map.hpp"
#include "geocluster/plugin/regions/strips.hpp"
#include "geocluster/plugin/vector/clean_csv.hpp"

namespace geocluster {
namespace {

class RasterReference final : public Reference {
 public:
  RasterReference(const AccuracyOptions& options, const MapGrid& grid, Notes& notes) {
    refuse_beside("a raster reference", {{"--reference-field", !options.field.empty()},
                                         {"--reference-crs", !options.crs.empty()}});
    RasterOptions own;
    own.bands = options.band;
    own.map_grid = grid;
    if (!options.nodata.empty()) nodata_option("reference-nodata", own).apply(options.nodata);
    // They would be about stacking bands.
    Notes ignored;
    map_ = open_map(options.reference, own, "--reference-band", ignored);
    files = map_.layout.files;
    legend = map_.legend;
    if (!map_.layout.layers.front().placement.is_shifted_copy()) {
      notes.push_back(options.reference + " was brought to the map's grid, by nearest neighbour");
    }
  }

  MemoryNeed need() const override { return MapPixels::need(map_.layout); }

  Comparison open() const override {
    return [pixels = std::make_shared<MapPixels>(map_.layout)](const Runs& map, CrossTable& table) {
      // A strip of the map may meet many more runs here.
      const int step = std::max(static_cast<int>(StripLimits().runs) / map.width(), 1);
      pixels->image().prefetch({0, map.top, {map.width(), map.rows()}});
      for (int y = 0; y < map.rows(); y += step) {
        table.add(map, read_runs(pixels->image(), map.top + y, std::min(step, map.rows() - y)));
      }
    };
  }

 private:
  ClassMap map_;
};

bool is_vector(const AccuracyOptions& options) {
  const std::string& path = options.reference;
  // GDAL would take a table of numbers for a raster.
  if (!options.layer.empty() || is_csv_name(path) || lower_case(path).ends_with(".zip")) {
    return true;
  }
  const GdalErrors errors("cannot open the reference " + path);
  const Dataset dataset(
      GDALDataset::Open(path.c_str(), GDAL_OF_VECTOR | GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR));
  if (!dataset) errors.check(false);
  return dataset->GetRasterCount() == 0 && dataset->GetLayerCount() > 0;
}

}  // namespace

std::unique_ptr<Reference> open_reference(const AccuracyOptions& options, const MapGrid& grid,
                                          std::size_t most_bytes, Notes& notes) {
  std::unique_ptr<Reference> reference =
      is_vector(options) ? open_vector_reference(options, grid.own(), most_bytes, notes)
                         : std::make_unique<RasterReference>(options, grid, notes);
  reference->name = options.reference;
  return reference;
}

CrossTable cross_tabulate(const Image& map, const Reference& reference, const Progress& progress) {
  const Reference::Comparison compare = reference.open();
  const auto tabulate = [&](const Window& strip) {
    CrossTable table;
    compare(read_runs(map, strip.y, strip.size.height), table);
    return table;
  };
  CrossTable all;
  all.outside = reference.outside;
  for_each_strip(
      map, StripLimits(), tabulate, [&](const CrossTable& part) { all += part; }, progress);
  return all;
}

}  // namespace geocluster
