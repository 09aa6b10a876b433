#include "geocluster/plugin/output/read_back.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <optional>

#include "geocluster/core/error.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"
#include "geocluster/plugin/output/map_legend.hpp"

namespace geocluster {
namespace {

/// Whether the sizes are equal and the corners agree to a tenth of a pixel, as far as both tell.
bool same_grid(GDALDataset& original, GDALDataset& copy) {
  const auto [width, height] = size_of(original);
  if (copy.GetRasterXSize() != width || copy.GetRasterYSize() != height) return false;
  const std::optional<GeoTransform> a = geotransform_of(original);
  const std::optional<GeoTransform> b = geotransform_of(copy);
  if (!a || !b) return true;
  const auto drift = [&](std::size_t term) { return std::abs((*a)[term] - (*b)[term]); };
  const double x = drift(0) + drift(1) * width + drift(2) * height;
  const double y = drift(3) + drift(4) * width + drift(5) * height;
  return std::hypot(x, y) <= std::hypot((*a)[1], (*a)[4]) / 10;
}

bool is_georeferenced(GDALDataset& dataset) {
  return geotransform_of(dataset) || dataset.GetGCPCount() > 0 ||
         dataset.GetMetadata("RPC") != nullptr;
}

bool same_pixels(const std::string& original, const std::string& copy, const Tiling& tiling,
                 const Progress& progress) {
  tbb::enumerable_thread_specific<std::array<Dataset, 2>> handles(
      [&] { return std::array{open_raster(original), open_raster(copy)}; });
  std::atomic<bool> same = true;
  std::atomic<std::size_t> done = 0;
  const auto compare = [&](std::size_t i) {
    const auto& [a, b] = handles.local();
    if (same && read_window(*a->GetRasterBand(1), tiling[i]) !=
                    read_window(*b->GetRasterBand(1), tiling[i])) {
      same = false;
    }
    progress.report(static_cast<double>(++done) / static_cast<double>(tiling.count()));
  };
  // The memory plan has paid each thread for a usual window only.
  if (tiling.tile.pixels() <= kWindowPixels) {
    parallel_each(tiling.count(), compare);
  } else {
    for (std::size_t i = 0; i < tiling.count(); ++i) compare(i);
  }
  return same;
}

/// As far as the copy has any.
bool same_names(GDALDataset& original, GDALDataset& copy) {
  const CSLConstList names = original.GetRasterBand(1)->GetCategoryNames();
  const CSLConstList copied = copy.GetRasterBand(1)->GetCategoryNames();
  const int count = CSLCount(names);
  for (int i = 1; copied != nullptr && i < count; ++i) {
    if (*names[i] != '\0' &&
        CPLString(names[i]).Trim() != CPLString(CSLGetField(copied, i)).Trim()) {
      return false;
    }
  }
  return true;
}

/// As far as the copy has a palette.
bool same_colors(GDALDataset& original, GDALDataset& copy) {
  const MapLegend copied{.palette = read_legend(*copy.GetRasterBand(1), std::nullopt).palette};
  return copied.palette.empty() ||
         std::ranges::all_of(
             read_legend(*original.GetRasterBand(1), std::nullopt).classes, [&](const auto& entry) {
               const auto& [value, own] = entry;
               return own.count == 0 || !own.color || own.color == copied.describe(value).color;
             });
}

/// What is wrong with the copy, if anything.
const char* find_fault(GDALDataset& original, GDALDataset& copy, const std::string& copy_name,
                       const Progress& progress) {
  if (!same_grid(original, copy)) return "it would move the map off the input's grid";
  if (is_georeferenced(original) && !is_georeferenced(copy)) {
    return "it would lose the georeferencing";
  }
  if (!same_names(original, copy)) {
    return "it would garble the class names, such as those with a comma";
  }
  const Tiling tiling =
      Tiling::of_blocks(size_of(copy), block_of(*copy.GetRasterBand(1)), kWindowPixels);
  if (!same_pixels(original.GetDescription(), copy_name, tiling, progress)) {
    return "it would change the class ids, by a narrower type, lossy compression, transparency or "
           "reordered rows";
  }
  if (!same_colors(original, copy)) return "it would change the classes' colours";
  return nullptr;
}

}  // namespace

bool has_every_tile(const std::filesystem::path& file) {
  const Dataset dataset(GDALDataset::Open(file.c_str(), GDAL_OF_RASTER));
  if (!dataset) return false;
  const std::uintmax_t file_size = std::filesystem::file_size(file);
  const Tiling tiles{size_of(*dataset), block_of(*dataset->GetRasterBand(1))};
  for (GDALRasterBand* band : dataset->GetBands()) {
    for (std::size_t i = 0; i < tiles.count(); ++i) {
      const auto tile_item = [&](const char* name) {
        const std::string key =
            fmt::format("BLOCK_{}_{}_{}", name, i % tiles.columns(), i / tiles.columns());
        return std::string(metadata(*band, key.c_str(), "TIFF"));
      };
      const std::string offset = tile_item("OFFSET");
      if (offset.empty() || std::stoull(offset) + std::stoull(tile_item("SIZE")) > file_size) {
        return false;
      }
    }
  }
  return true;
}

void require_faithful_copy(GDALDataset& original, const std::filesystem::path& file,
                           const std::string& failure, Notes& notes, const Progress& progress) {
  const GdalErrors ignored("");
  const char* fault = nullptr;
  try {
    const Dataset copy = open_raster(file);
    fault = find_fault(original, *copy, file, progress);
    if (original.GetRasterBand(1)->GetDefaultRAT() != nullptr &&
        copy->GetRasterBand(1)->GetDefaultRAT() == nullptr) {
      notes.emplace_back("this format keeps no attribute table; --report holds the same figures");
    }
  } catch (const Error&) {
    progress.poll();
    throw Error(failure + ": it does not read back; the disk may be full");
  }
  if (fault != nullptr) {
    throw Error(fmt::format("{}: {}; choose another format or other -co options", failure, fault));
  }
}

}  // namespace geocluster
