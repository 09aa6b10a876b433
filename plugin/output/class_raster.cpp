#include "geocluster/plugin/output/class_raster.hpp"

#include <fmt/format.h>

#include <functional>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/raster_format.hpp"
#include "geocluster/plugin/output/read_back.hpp"

namespace geocluster {
namespace {

void copy_georeferencing(GDALDataset& from, GDALDataset& to) {
  std::optional<GeoTransform> transform = geotransform_of(from);
  // A GeoTIFF holds a geotransform or control points, not both.
  if (from.GetGCPCount() > 0 && (!transform || from.GetSpatialRef() == nullptr)) {
    to.SetGCPs(from.GetGCPCount(), from.GetGCPs(), from.GetGCPSpatialRef());
  } else {
    if (transform) to.SetGeoTransform(transform->data());
    if (from.GetSpatialRef() != nullptr) to.SetSpatialRef(from.GetSpatialRef());
  }
  for (const char* domain : {"RPC", "GEOLOCATION"}) {
    if (from.GetMetadata(domain) != nullptr) to.SetMetadata(from.GetMetadata(domain), domain);
  }
  if (const char* anchor = from.GetMetadataItem(GDALMD_AREA_OR_POINT)) {
    to.SetMetadataItem(GDALMD_AREA_OR_POINT, anchor);
  }
}

}  // namespace

SampleType class_type(std::size_t classes) {
  return classes <= 255 ? SampleType::kUInt8 : SampleType::kUInt16;
}

ClassRaster::ClassRaster(const std::filesystem::path& file, const std::string& name,
                         GDALDataset& grid, const Legend& legend, Notes& notes)
    : failure_("cannot write " + name),
      notes_(notes),
      assembler_({size_of(grid), kTile}, size_of(class_type(legend.size())),
                 std::bind_front(&ClassRaster::write_tile, this)) {
  const GdalErrors errors(failure_, &notes_);
  CPLStringList options =
      with_defaults("GTiff", {fmt::format("BLOCKXSIZE={}", kTile.width),
                              fmt::format("BLOCKYSIZE={}", kTile.height), "PHOTOMETRIC=PALETTE"});
  Dataset dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      file.c_str(), grid.GetRasterXSize(), grid.GetRasterYSize(), 1,
      to_gdal(class_type(legend.size())), options.List()));
  errors.check(dataset != nullptr);

  copy_georeferencing(grid, *dataset);
  GDALRasterBand& band = *dataset->GetRasterBand(1);
  GDALColorTable colors = color_table(legend);
  band.SetDescription("class");
  errors.check(band.SetNoDataValue(0));
  errors.check(band.SetColorTable(&colors));
  dataset_ = std::move(dataset);
}

ClassRaster::~ClassRaster() {
  // Unless it was closed, the file is abandoned, and the first failure has been reported.
  const GdalErrors ignored("");
  dataset_.reset();
}

void ClassRaster::write(const Window& window, std::span<const std::byte> pixels) {
  assembler_.add(window, pixels);
}

void ClassRaster::write_tile(int column, int row, std::span<std::byte> pixels) {
  const GdalErrors errors(failure_, &notes_);
  errors.check(dataset_->GetRasterBand(1)->WriteBlock(column, row, pixels.data()));
}

void ClassRaster::close(const Legend& legend, const std::vector<int>& band_numbers) {
  const GdalErrors errors(failure_, &notes_);
  GDALRasterBand& band = *dataset_->GetRasterBand(1);
  const GDALDefaultRasterAttributeTable table = attribute_table(legend, band_numbers);
  errors.check(band.SetCategoryNames(category_names(legend).List()));
  errors.check(band.SetDefaultRAT(&table));
  const std::string file = dataset_->GetDescription();
  dataset_.reset();
  errors.check();
  if (!has_every_tile(file)) throw Error(failure_ + ": it was cut short; the disk may be full");
}

}  // namespace geocluster
