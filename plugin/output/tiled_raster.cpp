#include "geocluster/plugin/output/tiled_raster.hpp"

#include <fmt/format.h>

#include <cmath>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/raster_format.hpp"
#include "geocluster/plugin/output/read_back.hpp"

namespace geocluster {

TiledRaster::TiledRaster(const std::filesystem::path& file, const std::string& name,
                         const MapGrid& grid, SampleType type, const char* description,
                         Notes& notes)
    : failure_("cannot write " + name),
      notes_(notes),
      assembler_({grid.size(), kTile}, size_of(type), [this](int column, int row, auto pixels) {
        change_band(
            [&](GDALRasterBand& band) { return band.WriteBlock(column, row, pixels.data()); });
      }) {
  const GdalErrors errors(failure_, &notes_);
  const bool measurements = type == SampleType::kFloat32;
  CPLStringList options =
      with_defaults("GTiff", {fmt::format("BLOCKXSIZE={}", kTile.width),
                              fmt::format("BLOCKYSIZE={}", kTile.height),
                              measurements ? "PREDICTOR=3" : "PHOTOMETRIC=PALETTE"});
  Dataset dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      file.c_str(), grid.size().width, grid.size().height, 1, to_gdal(type), options.List()));
  errors.check(dataset != nullptr);

  grid.georeference(*dataset);
  dataset->GetRasterBand(1)->SetDescription(description);
  errors.check(dataset->GetRasterBand(1)->SetNoDataValue(measurements ? NAN : 0));
  dataset_ = std::move(dataset);
}

TiledRaster::~TiledRaster() {
  // Unless it was closed, the file is abandoned, and the first failure has been reported.
  const GdalErrors ignored("");
  dataset_.reset();
}

void TiledRaster::change_band(const std::function<CPLErr(GDALRasterBand&)>& change) {
  const GdalErrors errors(failure_, &notes_);
  errors.check(change(*dataset_->GetRasterBand(1)));
}

void TiledRaster::close() {
  const GdalErrors errors(failure_, &notes_);
  const std::string file = dataset_->GetDescription();
  dataset_.reset();
  errors.check();
  if (!has_every_tile(file)) throw Error(failure_ + ": it was cut short; the disk may be full");
}

}  // namespace geocluster
