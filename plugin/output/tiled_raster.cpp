#include "geocluster/plugin/output/tiled_raster.hpp"

#include <fmt/format.h>

#include <cmath>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/raster_format.hpp"
#include "geocluster/plugin/output/read_back.hpp"

namespace geocluster {
namespace {

constexpr std::uint8_t kNoFlags = 255;

}  // namespace

TiledRaster::TiledRaster(const std::filesystem::path& file, const std::string& name,
                         const MapGrid& grid, SampleType type, const char* description,
                         Notes& notes)
    : failure_("cannot write " + name),
      notes_(notes),
      assembler_({grid.size(), kTile}, size_of(type), [this](int column, int row, auto pixels) {
        change_band(
            [&](GDALRasterBand& band) { return band.WriteBlock(column, row, pixels.data()); });
      }) {
  const bool measurements = type == SampleType::kFloat32;
  create(file, grid, type, {description}, measurements ? NAN : 0,
         {measurements ? "PREDICTOR=3" : "PHOTOMETRIC=PALETTE"});
}

TiledRaster::TiledRaster(const std::filesystem::path& file, const std::string& name,
                         const MapGrid& grid, const std::vector<std::string>& flags, Notes& notes)
    : failure_("cannot write " + name),
      notes_(notes),
      assembler_({grid.size(), kTile}, divide_up(flags.size(), 8),
                 [this](int column, int row, auto pixels) { write_flags(column, row, pixels); }) {
  create(file, grid, SampleType::kUInt8, flags, kNoFlags,
         {"PHOTOMETRIC=MINISBLACK", "INTERLEAVE=BAND"});
}

void TiledRaster::create(const std::filesystem::path& file, const MapGrid& grid, SampleType type,
                         const std::vector<std::string>& descriptions, double nodata,
                         std::vector<std::string> options) {
  const GdalErrors errors(failure_, &notes_);
  options.push_back(fmt::format("BLOCKXSIZE={}", kTile.width));
  options.push_back(fmt::format("BLOCKYSIZE={}", kTile.height));
  Dataset dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      file.c_str(), grid.size().width, grid.size().height, static_cast<int>(descriptions.size()),
      to_gdal(type), with_defaults("GTiff", options).List()));
  errors.check(dataset != nullptr);

  grid.georeference(*dataset);
  auto description = descriptions.begin();
  for (GDALRasterBand* band : dataset->GetBands()) {
    band->SetDescription((description++)->c_str());
    errors.check(band->SetNoDataValue(nodata));
  }
  dataset_ = std::move(dataset);
}

void TiledRaster::write_flags(int column, int row, std::span<const std::byte> pixels) {
  const GdalErrors errors(failure_, &notes_);
  const std::size_t pixel_bytes = pixels.size() / kTile.pixels();
  std::vector<std::byte> blank(kTile.pixels(), std::byte{kNoFlags});
  for (std::size_t i = 0; i < blank.size(); ++i) {
    for (const std::byte flags : pixels.subspan(i * pixel_bytes, pixel_bytes)) {
      if (flags != std::byte{0}) blank[i] = std::byte{0};
    }
  }
  std::vector<std::byte> values(blank.size());
  std::size_t flag = 0;
  for (GDALRasterBand* band : dataset_->GetBands()) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = blank[i] | (pixels[i * pixel_bytes + flag / 8] >> flag % 8 & std::byte{1});
    }
    errors.check(band->WriteBlock(column, row, values.data()));
    ++flag;
  }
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
