#include "geocluster/plugin/output/tiled_raster.hpp"

#include <fmt/format.h>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/raster_format.hpp"
#include "geocluster/plugin/output/read_back.hpp"

namespace geocluster {
namespace {

constexpr std::uint8_t kNoFlags = 255;

CPLErr set_nodata(GDALRasterBand& band, double nodata) {
  if (band.GetRasterDataType() != GDT_Int64) return band.SetNoDataValue(nodata);
  std::int64_t whole = 0;
  GDALCopyWords(&nodata, GDT_Float64, 0, &whole, GDT_Int64, 0, 1);
  return band.SetNoDataValueAsInt64(whole);
}

}  // namespace

TiledRaster::TiledRaster(const RasterTarget& target, const MapGrid& grid, const BandFormat& format,
                         Notes& notes, const MapLegend& legend)
    : failure_("cannot write " + target.name),
      notes_(notes),
      assembler_({grid.size(), kTile},
                 static_cast<std::size_t>(GDALGetDataTypeSizeBytes(format.type)),
                 [this](int column, int row, auto pixels) {
                   change_band([&](GDALRasterBand& band) {
                     return band.WriteBlock(column, row, pixels.data());
                   });
                 }) {
  const bool has_palette = !legend.palette.empty() && can_have_palette(format.type);
  std::vector<std::string> options;
  if (has_palette) options.emplace_back("PHOTOMETRIC=PALETTE");
  if (GDALDataTypeIsFloating(format.type) != FALSE) options.emplace_back("PREDICTOR=3");
  create(target.file, grid, {format}, options);
  if (has_palette) change_band([&](GDALRasterBand& band) { return write_palette(band, legend); });
}

TiledRaster::TiledRaster(const RasterTarget& target, const MapGrid& grid,
                         const std::vector<std::string>& flags, Notes& notes)
    : failure_("cannot write " + target.name),
      notes_(notes),
      assembler_({grid.size(), kTile}, divide_up(flags.size(), 8),
                 [this](int column, int row, auto pixels) { write_flags(column, row, pixels); }) {
  std::vector<BandFormat> bands;
  bands.reserve(flags.size());
  for (const std::string& flag : flags) bands.push_back({GDT_Byte, kNoFlags, flag});
  create(target.file, grid, bands, {"PHOTOMETRIC=MINISBLACK", "INTERLEAVE=BAND"});
}

void TiledRaster::create(const std::filesystem::path& file, const MapGrid& grid,
                         const std::vector<BandFormat>& bands, std::vector<std::string> options) {
  const GdalErrors errors(failure_, &notes_);
  options.push_back(fmt::format("BLOCKXSIZE={}", kTile.width));
  options.push_back(fmt::format("BLOCKYSIZE={}", kTile.height));
  Dataset dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      file.c_str(), grid.size().width, grid.size().height, static_cast<int>(bands.size()),
      bands.front().type, with_defaults("GTiff", options).List()));
  errors.check(dataset != nullptr);

  grid.georeference(*dataset);
  auto format = bands.begin();
  for (GDALRasterBand* band : dataset->GetBands()) {
    const auto& [type, nodata, description] = *format++;
    band->SetDescription(description.c_str());
    if (nodata) errors.check(set_nodata(*band, *nodata));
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

void TiledRaster::close(const MapLegend& legend) {
  change_band([&](GDALRasterBand& band) { return write_classes(band, legend); });
  const GdalErrors errors(failure_, &notes_);
  const std::string file = dataset_->GetDescription();
  dataset_.reset();
  errors.check();
  if (!has_every_tile(file)) throw Error(failure_ + ": it was cut short; the disk may be full");
}

}  // namespace geocluster
