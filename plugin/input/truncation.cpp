#include "geocluster/plugin/input/truncation.hpp"

#include <fmt/format.h>

#include <optional>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/input/netcdf_size.hpp"

namespace geocluster {
namespace {

std::uint64_t to_number(std::string_view text) {
  return CPLScanUIntBig(text.data(), static_cast<int>(text.size()));
}

/// The pixels of an uncompressed raster, and what comes before them.
std::uint64_t raw_size(const std::string& file, std::uint64_t header_bytes) {
  const Dataset dataset(GDALDataset::Open(file.c_str(), GDAL_OF_RASTER));
  if (!dataset || metadata(*dataset, "file_compression", "ENVI") == "1") return 0;
  const auto bands = static_cast<std::size_t>(dataset->GetRasterCount());
  return header_bytes + to_number(metadata(*dataset, "header_offset", "ENVI")) +
         size_of(*dataset).pixels() * decoded_pixel_bytes(*dataset, bands);
}

/// The least size of `file` if it is whole, or 0 if its format needs no such check.
std::uint64_t least_size(const std::string& file) {
  const GDALOpenInfo start(file.c_str(), GA_ReadOnly);
  const std::string_view header(reinterpret_cast<const char*>(start.pabyHeader),
                                static_cast<std::size_t>(start.nHeaderBytes));
  if (header.starts_with("CDF")) return classic_netcdf_size(*start.fpL);
  if (header.starts_with("RUU CROSS SYSTEM MAP FORMAT")) return raw_size(file, 256);  // PCRaster
  if (header.starts_with("PCIDSK") && header.size() >= 336) {
    // The first block of the pixels, counted from 1, and their number of blocks.
    return 512 * (to_number(header.substr(304, 16)) - 1 + to_number(header.substr(320, 16)));
  }
  const bool envi = GDALIdentifyDriver(file.c_str(), nullptr) == GDALGetDriverByName("ENVI");
  return envi ? raw_size(file, 0) : 0;
}

std::optional<std::uint64_t> file_size(const std::string& file) {
  VSIStatBufL status;
  if (VSIStatL(file.c_str(), &status) != 0) return std::nullopt;
  return status.st_size;
}

}  // namespace

void require_whole_files(const Sources& sources) {
  const GdalErrors ignored("");
  for (const std::string file : sources.files) {
    const std::uint64_t least = least_size(file);
    if (least == 0) continue;
    if (const std::uint64_t size = file_size(file).value_or(least); size < least) {
      throw Error(fmt::format(
          "{} is truncated: it has {} bytes, and its data need {}; copy or download it again", file,
          size, least));
    }
  }
  for (const std::string& raster : sources.rasters) {
    const std::string mask = raster + ".msk";
    if (file_size(mask) && !Dataset(GDALDataset::Open(mask.c_str(), GDAL_OF_RASTER))) {
      throw Error(fmt::format("the mask {} is damaged; copy it again, or remove it", mask));
    }
  }
}

}  // namespace geocluster
