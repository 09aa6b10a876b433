#include "geocluster/plugin/input/truncation.hpp"

#include <fmt/format.h>

#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {
namespace {

/// Of the dataset's own bands and of its subdatasets'.
std::uint64_t pixel_bytes(GDALDataset& dataset) {
  std::uint64_t bytes = 0;
  for (GDALRasterBand* band : dataset.GetBands()) {
    bytes += size_of(dataset).pixels() *
             static_cast<std::uint64_t>(GDALGetDataTypeSizeBytes(band->GetRasterDataType()));
  }
  if (bytes > 0) return bytes;
  for (const std::string& name : subdatasets_of(dataset)) {
    if (const Dataset part{GDALDataset::Open(name.c_str(), GDAL_OF_RASTER)}) {
      bytes += pixel_bytes(*part);
    }
  }
  return bytes;
}

/// The least size of `file` if it is whole, or 0 if its format needs no such check.
std::uint64_t least_size(const std::string& file) {
  const GDALOpenInfo start(file.c_str(), GA_ReadOnly);
  const bool classic_netcdf =
      start.nHeaderBytes > 3 && STARTS_WITH(reinterpret_cast<const char*>(start.pabyHeader), "CDF");
  if (!classic_netcdf && GDALIdentifyDriver(file.c_str(), nullptr) != GDALGetDriverByName("ENVI")) {
    return 0;
  }
  const Dataset dataset(GDALDataset::Open(file.c_str(), GDAL_OF_RASTER));
  if (!dataset || metadata(*dataset, "file_compression", "ENVI") == "1") return 0;
  const std::string header(metadata(*dataset, "header_offset", "ENVI"));
  return static_cast<std::uint64_t>(CPLAtoGIntBig(header.c_str())) + pixel_bytes(*dataset);
}

}  // namespace

void require_whole_files(GDALDataset& dataset) {
  const GdalErrors ignored("");
  for (const std::filesystem::path& file : files_of(dataset)) {
    const std::uint64_t least = least_size(file);
    VSIStatBufL status;
    if (least > 0 && VSIStatL(file.c_str(), &status) == 0 && std::cmp_less(status.st_size, least)) {
      throw Error(
          fmt::format("{} is truncated: it has {} bytes, and its pixels need {}; copy or "
                      "download it again",
                      file.string(), status.st_size, least));
    }
  }
}

}  // namespace geocluster
